// Sorts columns of random, repetitive and nearly ordered numbers.
#include <pdqsort.h>

#include <cstdio>
#include <vector>

enum { ROUNDS = 23, N = 100000 };

int main() {
  std::vector<unsigned> column(N);
  unsigned state = 1, digest = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (unsigned i = 0; i < N; i++) {
      state = state * 1664525 + 1013904223;
      column[i] = round % 3 == 0 ? state : round % 3 == 1 ? state >> 23 : i + (state >> 26);
    }
    pdqsort(column.begin(), column.end());
    digest = digest * 31 + column[N / 3];
  }
  std::printf("%u\n", digest);
}
