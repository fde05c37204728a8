// formats FILE PRODUCTS TURNS FORMAT...: those formats of examples/spmv, each at its quickest in many short
// turns, as JSON. Whole runs differ by more than the formats do, so they take turns inside one process.

#define main example_main
#include "examples/spmv/openmp.c"
#undef main

int main(int argc, char** argv) {
  const int count = argc - 4;
  if (count < 1 || count > formats) refuse(argv[0], "expected FILE PRODUCTS TURNS FORMAT...");
  const struct Matrix a = read_matrix(argv[1]);
  struct Job jobs[formats];
  double least[formats] = {0};
  for (int at = 0; at < count; ++at) {
    const enum Format format = (enum Format)(whole_number(argv[4 + at], 0) % formats);
    jobs[at] = (struct Job){store(&a, format, tile_size), whole_number(argv[2], 1)};
  }
  for (int turn = 0; turn < whole_number(argv[3], 1); ++turn) {
    for (int at = 0; at < count; ++at) {
      const double seconds = time_products(&jobs[at], multiply);
      if (turn == 0 || seconds < least[at]) least[at] = seconds;
    }
  }
  for (int at = 0; at < count; ++at) printf("%c%.9f", at == 0 ? '[' : ',', least[at]);
  puts("]");
  return 0;
}
