// openmp FORMAT FILE [PRODUCTS]: sparse matrix-vector products on the host's threads.

#include "job.h"

#define KERNEL(...) __VA_ARGS__
#define FUNCTION static inline
#define GLOBAL
#include "kernels.h"

// A block's share of y stays in the first cache while the diagonals pass over it.
enum { tile_size = 1024, block = 1024 };

// A device runs neighbouring rows side by side by itself. Here they must be the inner loop to vectorise.
static void sell_slice(const Operands* a, int number) {
  double sum[slice] = {0};
  for (long k = (long)a->part[number] * slice; k < (long)a->part[number + 1] * slice; k += slice)
    for (int lane = 0; lane < slice; ++lane) sum[lane] += a->value[k + lane] * a->x[a->column[k + lane]];
  memcpy(a->y + number * slice, sum, sizeof sum);
}

static int lesser(int a, int b) { return a < b ? a : b; }

static void dia_block(const Operands* a, int first) {
  const int end = lesser(first + block, a->rows);
  for (int row = first; row < end; ++row) csr_item(a, row);
  for (int d = 0; d < a->count; ++d) {
    const double* diagonal = a->diagonal + (long)d * a->rows;
    const int offset = a->part[d];
    const int from = first + offset < 0 ? -offset : first, to = lesser(end, a->columns - offset);
#pragma omp simd
    for (int row = from; row < to; ++row) a->y[row] += diagonal[row] * a->x[row + offset];
  }
}

// Every thread calls this, and they share its loops.
static void product(const struct Stored* s) {
  const Operands a = OPERANDS(s, s->data);
  if (s->format == csr) {
#pragma omp for
    for (int row = 0; row < a.rows; ++row) csr_item(&a, row);
  }
  if (s->format == coo) {
#pragma omp for
    for (int tile = 0; tile < a.count; ++tile) coo_item(&a, tile);
  }
  if (s->format == sell) {
#pragma omp for
    for (int number = 0; number < a.count; ++number) sell_slice(&a, number);
  }
  if (s->format == dia) {
#pragma omp for
    for (int first = 0; first < a.rows; first += block) dia_block(&a, first);
  }
  if (s->format == balanced) {
#pragma omp for
    for (int tile = 0; tile < a.count; ++tile) balanced_item(&a, tile);
  }
  if (is_tiled(s)) {
#pragma omp for
    for (int tile = 0; tile < a.count; ++tile) carry_item(&a, tile);
  }
}

static void multiply(const struct Stored* s, int times) {
#pragma omp parallel
  for (int time = 0; time < times; ++time) product(s);
}

int main(int argc, char** argv) {
  const struct Job job = read_job(argc, argv, tile_size);
  finish_job(&job, time_products(&job, multiply));
  return 0;
}
