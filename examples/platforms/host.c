// host N DEPTH: the sum of N items, on one thread or with OpenMP.

#include <stdio.h>
#include <stdlib.h>

#define KERNEL(...) static __VA_ARGS__
#include "item.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const unsigned n = strtoul(argv[1], NULL, 10);
  const unsigned depth = strtoul(argv[2], NULL, 10);
  unsigned sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(guided)
  for (unsigned i = 0; i < n; ++i) sum += item(i, depth);
  printf("sum %u\n", sum);
  return 0;
}
