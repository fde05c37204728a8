// Integrates the attitudes of rigid bodies with quaternions.
#include <cstdio>
#include <eigen3/Eigen/Geometry>
#include <vector>

enum { ROUNDS = 1700, BODIES = 1000 };

struct Body {
  Eigen::Quaterniond attitude = Eigen::Quaterniond::Identity();
  Eigen::Vector3d spin, position = Eigen::Vector3d::Zero();
};

int main() {
  std::vector<Body> bodies(BODIES);
  for (Body& body : bodies) {
    for (int axis = 0; axis < 3; axis++) body.spin[axis] = drand48();
  }
  const Eigen::Vector3d inertia(1, 2, 2.5), thrust(0, 0, 1e-3);
  for (int round = 0; round < ROUNDS; round++) {
    for (Body& body : bodies) {
      body.spin -= 1e-3 * body.spin.cross(inertia.cwiseProduct(body.spin)).cwiseQuotient(inertia);
      const Eigen::Vector3d turn = 5e-4 * body.spin;
      body.attitude = (body.attitude * Eigen::Quaterniond(1, turn.x(), turn.y(), turn.z())).normalized();
      body.position += body.attitude * thrust;
    }
  }
  double distance = 0;
  for (const Body& body : bodies) distance += body.position.norm();
  std::printf("%.6e\n", distance);
}
