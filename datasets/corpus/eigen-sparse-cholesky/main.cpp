// Factorises the Laplacian of a grid for a series of shifts.
#include <cstdio>
#include <eigen3/Eigen/SparseCholesky>
#include <vector>

enum { ROUNDS = 14, SIDE = 80, N = SIDE * SIDE };

int main() {
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < N; i++) {
    entries.emplace_back(i, i, 4);
    if (i % SIDE > 0) entries.emplace_back(i, i - 1, -1);
    if (i >= SIDE) entries.emplace_back(i, i - SIDE, -1);
  }
  Eigen::SparseMatrix<double> lower(N, N);
  lower.setFromTriplets(entries.begin(), entries.end());
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
  solver.analyzePattern(lower);
  double sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    solver.setShift(0.01 * round);
    solver.factorize(lower);
    sum += solver.solve(Eigen::VectorXd::Ones(N)).sum();
  }
  std::printf("%.6e\n", sum);
}
