// Solves shifted graph-Laplacian systems in compressed sparse rows by conjugate gradients.
#include <stdint.h>
#include <stdio.h>

enum { SOLVES = 8, N = 20000, LINKS = 5 * N, ITERATIONS = 30 };
static int start[N + 1], fill[N], column[2 * LINKS], ends[LINKS][2];
static double value[2 * LINKS], diagonal[N], x[N], r[N], p[N], q[N];

static uint32_t next_random(void) {
  static uint32_t state = 3179314567u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return (int)(next_random() % n); }

static double uniform(void) { return next_random() / 4294967296.0; }

static void assemble(void) {
  for (int e = 0; e < LINKS; e++) {
    ends[e][0] = rnd(N);
    ends[e][1] = (ends[e][0] + 1 + rnd(700)) % N;
    start[ends[e][0] + 1]++;
    start[ends[e][1] + 1]++;
  }
  for (int i = 0; i < N; i++) {
    start[i + 1] += start[i];
    diagonal[i] = 0.3;
  }
  for (int e = 0; e < LINKS; e++) {
    double weight = 0.5 + uniform();
    for (int side = 0; side < 2; side++) {
      int row = ends[e][side], at = start[row] + fill[row]++;
      column[at] = ends[e][1 - side];
      value[at] = -weight;
      diagonal[row] += weight;
    }
  }
}

static double dot(const double* a, const double* b) {
  double sum = 0;
  for (int i = 0; i < N; i++) sum += a[i] * b[i];
  return sum;
}

static void solve(void) {
  double rho = dot(r, r);
  for (int iteration = 0; iteration < ITERATIONS; iteration++) {
    for (int i = 0; i < N; i++) {
      double sum = diagonal[i] * p[i];
      for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * p[column[k]];
      q[i] = sum;
    }
    double alpha = rho / dot(p, q);
    for (int i = 0; i < N; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
    }
    double next = dot(r, r), beta = next / rho;
    for (int i = 0; i < N; i++) p[i] = r[i] + beta * p[i];
    rho = next;
  }
}

int main(void) {
  double total = 0;
  assemble();
  for (int s = 0; s < SOLVES; s++) {
    for (int i = 0; i < N; i++) {
      x[i] = 0;
      p[i] = r[i] = uniform() - 0.5;
    }
    solve();
    total += dot(x, x);
  }
  printf("solution energy %.6e\n", total);
  return 0;
}
