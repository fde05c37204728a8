// app N: steps a ring of N cells, whose parts lie with the MPI ranks and are shared among their threads.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { steps = 1000 };

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const long n = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
  const long first = n * rank / ranks;
  const long count = n * (rank + 1) / ranks - first;
  const int left = (rank + ranks - 1) % ranks;
  const int right = (rank + 1) % ranks;
  // Two generations, each with a neighbour's cell at either end.
  unsigned* cells = malloc(2 * (count + 2) * sizeof *cells);
  for (long i = 1; i <= count; ++i) cells[i] = first + i;

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) {
    unsigned* old = cells + step % 2 * (count + 2);
    unsigned* next = cells + (step + 1) % 2 * (count + 2);
    MPI_Sendrecv(old + 1, 1, MPI_UNSIGNED, left, 0, old + count + 1, 1, MPI_UNSIGNED, right, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(old + count, 1, MPI_UNSIGNED, right, 1, old, 1, MPI_UNSIGNED, left, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
#pragma omp parallel for
    for (long i = 1; i <= count; ++i) next[i] = (old[i - 1] ^ old[i + 1] >> 1) + 3 * old[i];
  }
  unsigned own = 0;
  unsigned sum = 0;
  for (long i = 1; i <= count; ++i) own += cells[i];
  MPI_Reduce(&own, &sum, 1, MPI_UNSIGNED, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("sum %u\n%.6f seconds\n", sum, MPI_Wtime() - start);
  free(cells);
  return MPI_Finalize();
}
