// Builds a k-d tree over a point cloud and finds the nearest neighbour of random queries.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kQueries = 180000, kPoints = 30000, kLeaf = 8;
using Point = std::array<double, 3>;
static std::vector<Point> points(kPoints);

static std::uint32_t next_random() {
  static std::uint32_t state = 2967184353u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

static double uniform() { return next_random() / 4294967296.0; }

static Point random_point() {
  Point point;
  for (double& coordinate : point) coordinate = uniform();
  return point;
}

static double squared_distance(const Point& a, const Point& b) {
  double sum = 0;
  for (int axis = 0; axis < 3; axis++) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return sum;
}

static void build(int low, int high, int axis) {
  if (high - low <= kLeaf) return;
  int middle = (low + high) / 2;
  std::nth_element(points.begin() + low, points.begin() + middle, points.begin() + high,
                   [axis](const Point& a, const Point& b) { return a[axis] < b[axis]; });
  build(low, middle, (axis + 1) % 3);
  build(middle + 1, high, (axis + 1) % 3);
}

static void search(const Point& query, int low, int high, int axis, double& best) {
  if (high - low <= kLeaf) {
    for (int i = low; i < high; i++) best = std::min(best, squared_distance(query, points[i]));
    return;
  }
  int middle = (low + high) / 2, next = (axis + 1) % 3;
  double gap = query[axis] - points[middle][axis];
  best = std::min(best, squared_distance(query, points[middle]));
  if (gap < 0) {
    search(query, low, middle, next, best);
    if (gap * gap < best) search(query, middle + 1, high, next, best);
  } else {
    search(query, middle + 1, high, next, best);
    if (gap * gap < best) search(query, low, middle, next, best);
  }
}

int main() {
  for (Point& point : points) point = random_point();
  build(0, kPoints, 0);
  double total = 0;
  for (int q = 0; q < kQueries; q++) {
    double best = 3;
    search(random_point(), 0, kPoints, 0, best);
    total += best;
  }
  std::printf("squared distances %.7f\n", total);
}
