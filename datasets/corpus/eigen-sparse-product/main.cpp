// Counts paths of two steps in a random graph by squaring its sparse matrix.
#include <cstdio>
#include <eigen3/Eigen/SparseCore>
#include <vector>

enum { ROUNDS = 12, N = 4000, DEGREE = 7 };

int main() {
  std::vector<Eigen::Triplet<float>> edges;
  edges.reserve(N * DEGREE);
  for (int i = 0; i < N * DEGREE; i++) edges.emplace_back(i / DEGREE, lrand48() % N, 1);
  Eigen::SparseMatrix<float> graph(N, N), square;
  graph.setFromTriplets(edges.begin(), edges.end());
  double paths = 0;
  for (int round = 0; round < ROUNDS; round++) {
    graph.valuePtr()[round] += 1;
    square = graph * graph;
    paths += square.sum();
  }
  std::printf("%.0f paths\n", paths);
}
