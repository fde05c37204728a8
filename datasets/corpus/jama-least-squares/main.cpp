// Fits overdetermined systems by Householder's QR decomposition.
#include <jama/jama_qr.h>

#include <cstdio>

enum { ROUNDS = 18, ROWS = 300, COLUMNS = 90 };

int main() {
  TNT::Array2D<double> design(ROWS, COLUMNS);
  for (int i = 0; i < ROWS * COLUMNS; i++) design[i / COLUMNS][i % COLUMNS] = drand48();
  const TNT::Array1D<double> observed(ROWS, 1.0);
  double sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    design[round % ROWS][0] += 1;
    sum += JAMA::QR<double>(design).solve(observed)[1];
  }
  std::printf("%.6e\n", sum);
}
