// Follows a dense Markov chain by repeated matrix products.
#include <cstdio>
#include <eigen3/Eigen/Core>

enum { ROUNDS = 35, STATES = 192 };

int main() {
  Eigen::MatrixXd step(STATES, STATES);
  for (Eigen::Index i = 0; i < step.size(); i++) step(i) = drand48();
  for (int column = 0; column < STATES; column++) step.col(column) /= step.col(column).sum();
  Eigen::MatrixXd power = step, next(STATES, STATES);
  for (int round = 0; round < ROUNDS; round++) {
    next.noalias() = step * power;
    power.swap(next);
  }
  std::printf("%.6e\n", power(3, 5));
}
