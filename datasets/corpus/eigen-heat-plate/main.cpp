// Diffuses heat through a plate, written as shifted array blocks.
#include <cstdio>
#include <eigen3/Eigen/Core>

enum { ROUNDS = 1300, N = 200 };

int main() {
  Eigen::ArrayXXf now = Eigen::ArrayXXf::Constant(N + 2, N + 2, 20);
  now.row(0).setConstant(300);
  Eigen::ArrayXXf next = now;
  for (int round = 0; round < ROUNDS; round++) {
    const auto shifted = [&](int row, int column) { return now.block(1 + row, 1 + column, N, N); };
    next.block(1, 1, N, N) =
        0.5F * shifted(0, 0) + 0.125F * (shifted(-1, 0) + shifted(1, 0) + shifted(0, -1) + shifted(0, 1));
    now.swap(next);
  }
  std::printf("%.4e\n", now(10, N / 2));
}
