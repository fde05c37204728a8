// formats FILE PRODUCTS: each format of examples/spmv, at its quickest in many short turns, as JSON.
// Whole runs differ by more than the formats do, so they take turns inside one process.

#define main example_main
#include "examples/spmv/openmp.c"
#undef main

enum { turns = 60 };

int main(int argc, char** argv) {
  if (argc != 3) refuse(argv[0], "expected FILE PRODUCTS");
  const struct Matrix a = read_matrix(argv[1]);
  struct Job jobs[formats];
  double least[formats];
  for (int format = 0; format < formats; ++format)
    jobs[format] = (struct Job){store(&a, (enum Format)format, tile_size), whole_number(argv[2], 1)};
  for (int turn = 0; turn < turns; ++turn) {
    for (int format = 0; format < formats; ++format) {
      const double seconds = time_products(&jobs[format], multiply);
      if (turn == 0 || seconds < least[format]) least[format] = seconds;
    }
  }
  for (int format = 0; format < formats; ++format)
    printf("%c\"%s\": %.9f", format == 0 ? '{' : ',', format_names[format], least[format]);
  puts("}");
  return 0;
}
