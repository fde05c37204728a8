// generate KIND ROWS [SEED]: prints a square Matrix Market pattern of about ROWS rows.
//
// The header needs the number of entries. So that none has to be kept, the matrix is made twice: once to
// count them, and once to print.

#include <math.h>
#include <stdint.h>

#include "common.h"

static long rows, side;  // `side` is a grid's
static long entries, row, last_column;
static int printing;
static uint64_t state;

// Above 0, and at most 1.
static double uniform(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (double)((state >> 11) + 1) / 0x1p53;
}

// With printf, this would take several times as long.
static void print_number(long number, char after) {
  char digits[20];
  int count = 0;
  for (; number > 0; number /= 10) digits[count++] = (char)('0' + number % 10);
  while (count > 0) putchar_unlocked(digits[--count]);
  putchar_unlocked(after);
}

// Columns must rise within a row, so none is repeated. Those outside the matrix are dropped.
static void put(long column) {
  if (column <= last_column || column >= rows) return;
  last_column = column;
  ++entries;
  if (printing) print_number(row + 1, ' '), print_number(column + 1, '\n');
}

static void put_all(long first, long end) {
  for (long column = first; column < end; ++column) put(column);
}

// One from each of `count` equal stretches, so that they come in order.
static void put_some(long first, long end, long count) {
  for (long i = 1; i <= count; ++i)
    put(first + (long)(((double)i - uniform()) / (double)count * (double)(end - first)));
}

static void put_stencil(long stride) {
  if (stride == 0) {
    put(row);
    return;
  }
  const long place = row / stride % side;
  if (place > 0) put(row - stride);
  put_stencil(stride / side);
  if (place < side - 1) put(row + stride);
}

static void band(void) { put_all(row - 8, row + 9); }
static void grid2d(void) { put_stencil(side); }
static void grid3d(void) { put_stencil(side * side); }
static void scattered(void) { put_some(0, rows, 8 + (long)(17 * uniform())); }
static void local(void) { put_some(row - 1000, row + 1000, 8 + (long)(17 * uniform())); }
static void mixed(void) { (row < rows / 2 ? band : scattered)(); }

static void blocks(void) {
  const long size = 24, first = row / size * size;
  if (uniform() < 0.25) put_some(0, first, 1);
  put_all(first, first + size);
  if (uniform() < 0.25) put_some(first + size, rows, 1);
}

// The lengths have a Pareto distribution, and the cube crowds the entries into the first columns.
static void powerlaw(void) {
  const long count = (long)fmin(6 / sqrt(uniform()), (double)rows);
  for (long i = 1; i <= count; ++i) {
    const double place = ((double)i - uniform()) / (double)count;
    const long column = (long)(place * place * place * (double)rows);
    put(column > last_column ? column : last_column + 1);
  }
}

static void arrow(void) {
  if (row < 4) put_all(0, rows);
  put_all(row - 2, row + 3);
}

static const struct Kind {
  const char* name;
  void (*put_row)(void);
  int dimensions;
} kinds[] = {{"band", band, 1},         {"grid2d", grid2d, 2},    {"grid3d", grid3d, 3},
             {"blocks", blocks, 1},     {"random", scattered, 1}, {"local", local, 1},
             {"powerlaw", powerlaw, 1}, {"arrow", arrow, 1},      {"mixed", mixed, 1}};

static void make_matrix(const struct Kind* kind, int seed) {
  state = (seed + 1) * 0x9e3779b97f4a7c15U;
  for (row = 0; row < rows; ++row) last_column = -1, kind->put_row();
}

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) refuse(argv[0], "expected KIND ROWS [SEED]");
  const struct Kind* kind = NULL;
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; ++i)
    if (strcmp(argv[1], kinds[i].name) == 0) kind = &kinds[i];
  if (kind == NULL)
    refuse(argv[1], "expected band, grid2d, grid3d, blocks, random, local, powerlaw, arrow or mixed");
  side = lround(fmax(2, pow(whole_number(argv[2], 1), 1.0 / kind->dimensions)));
  rows = lround(pow((double)side, kind->dimensions));
  const int seed = argc == 4 ? whole_number(argv[3], 0) : 0;

  make_matrix(kind, seed);
  printf("%%%%MatrixMarket matrix coordinate pattern general\n%ld %ld %ld\n", rows, rows, entries);
  printing = 1;
  make_matrix(kind, seed);
  if (fflush(stdout) != 0 || ferror(stdout)) return perror("cannot write the matrix"), 1;
  return 0;
}
