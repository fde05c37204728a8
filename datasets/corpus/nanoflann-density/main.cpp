// Estimates the density of a point cloud from each probe's nearest neighbours.
#include <cstdio>
#include <nanoflann.hpp>

enum { ROUNDS = 33000, POINTS = 30000, NEIGHBOURS = 8 };

struct Cloud {
  std::vector<float> coordinates = std::vector<float>(3 * POINTS);
  size_t kdtree_get_point_count() const { return POINTS; }
  float kdtree_get_pt(size_t point, size_t axis) const { return coordinates[3 * point + axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*unused*/) const {
    return false;
  }
};

int main() {
  Cloud cloud;
  for (float& value : cloud.coordinates) value = static_cast<float>(drand48());
  const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3> tree(3,
                                                                                                       cloud);
  double reach = 0;
  for (int round = 0; round < ROUNDS; round++) {
    float probe[3], squares[NEIGHBOURS];
    uint32_t found[NEIGHBOURS];
    for (float& value : probe) value = static_cast<float>(drand48());
    tree.knnSearch(probe, NEIGHBOURS, found, squares);
    reach += squares[NEIGHBOURS - 1];
  }
  std::printf("%.5e\n", reach);
}
