// Tracks a moving point with a Kalman filter on small matrices of fixed size.
#include <cstdio>
#include <eigen3/Eigen/Core>
#include <eigen3/Eigen/LU>

enum { ROUNDS = 300000 };
using Square = Eigen::Matrix<double, 6, 6>;

int main() {
  Square motion = Square::Identity(), doubt = Square::Identity();
  for (int i = 0; i < 3; i++) motion(i, i + 3) = 0.1;
  Eigen::Matrix<double, 6, 1> state = Eigen::Matrix<double, 6, 1>::Zero();
  for (int round = 0; round < ROUNDS; round++) {
    state = motion * state;
    doubt = motion * doubt * motion.transpose() + 0.01 * Square::Identity();
    const Eigen::Vector3d seen(round % 100, round % 37, drand48());
    const Eigen::Matrix3d spread = doubt.topLeftCorner<3, 3>() + Eigen::Matrix3d::Identity();
    const Eigen::Matrix<double, 6, 3> gain = doubt.leftCols<3>() * spread.inverse();
    state += gain * (seen - state.head<3>());
    doubt = doubt - gain * doubt.topRows<3>();
  }
  std::printf("%.5e %.5e\n", state.norm(), doubt.trace());
}
