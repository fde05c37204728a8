// The command line, the timing and the output, which are the same on every platform.
#pragma once

#include <time.h>

#include "formats.h"

struct Job {
  struct Stored matrix;
  int products;
};

static inline struct Job read_job(int argc, char** argv, int tile) {
  if (argc != 3 && argc != 4) refuse(argv[0], "expected FORMAT FILE [PRODUCTS]");
  int format = 0;
  while (format < formats && strcmp(argv[1], format_names[format]) != 0) ++format;
  if (format == formats) refuse(argv[1], "expected csr, coo, sell, dia or balanced");
  const int products = argc == 4 ? whole_number(argv[3], 1) : 100;
  const struct Matrix a = read_matrix(argv[2]);
  const struct Job job = {store(&a, (enum Format)format, tile), products};
  free(a.start), free(a.column);
  return job;
}

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The first product is not timed: it starts the threads, or has the driver compile and load the kernels.
static inline double time_products(const struct Job* job, void (*multiply)(const struct Stored*, int times)) {
  multiply(&job->matrix, 1);
  const double start = now();
  multiply(&job->matrix, job->products);
  return now() - start;
}

static inline void finish_job(const struct Job* job, double seconds) {
  const double* y = (const double*)job->matrix.data[y_vector];
  unsigned long long checksum = 0;
  for (int row = 0; row < job->matrix.rows; ++row) checksum += (row + 1) * (unsigned long long)y[row];
  printf("checksum %llu\nseconds %.9f\n", checksum, seconds);
  for (int array = 0; array < arrays; ++array) free(job->matrix.data[array]);
}
