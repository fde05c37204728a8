// Finds the singular values of random matrices.
#include <jama/jama_svd.h>

#include <cstdio>

enum { ROUNDS = 6, ROWS = 140, COLUMNS = 100 };

int main() {
  double conditions = 0;
  for (int round = 0; round < ROUNDS; round++) {
    TNT::Array2D<double> matrix(ROWS, COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++) matrix[i / COLUMNS][i % COLUMNS] = drand48();
    conditions += JAMA::SVD<double>(matrix).cond();
  }
  std::printf("%.6e\n", conditions);
}
