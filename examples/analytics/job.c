// job MODE N: simulates N records, and clusters them in three passes.
//
// "disk" sends them through a file in the current folder, in constant memory. "insitu" keeps them all in
// memory, which is faster for as long as they fit.

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clusters.h"

enum { passes = 3, buffered = (1 << 20) / sizeof(struct Record) };

static void require(int success, const char* action) {
  if (success) return;
  perror(action);
  exit(1);
}

// A write or a read may do only part of what was asked.
static void transfer(int file, struct Record* records, size_t count, int writing) {
  char* at = (char*)records;
  for (size_t left = count * sizeof *records; left > 0;) {
    const ssize_t done = writing ? write(file, at, left) : read(file, at, left);
    require(done > 0, writing ? "cannot write the records" : "cannot read the records");
    at += done, left -= done;
  }
}

static size_t next_count(size_t left) { return left < buffered ? left : buffered; }

static void on_disk(struct Simulation* simulation, struct Cluster* clusters, size_t n) {
  static struct Record buffer[buffered];
  char name[] = "records-XXXXXX";
  const int file = mkstemp(name);
  // Without a name, the file goes away even if the job is killed.
  require(file >= 0 && unlink(name) == 0, "cannot make a file here");
  for (size_t left = n; left > 0; left -= next_count(left)) {
    simulate(simulation, buffer, next_count(left));
    transfer(file, buffer, next_count(left), 1);
  }
  for (int pass = 1; pass <= passes; ++pass) {
    require(lseek(file, 0, SEEK_SET) == 0, "cannot rewind the records");
    for (size_t left = n; left > 0; left -= next_count(left)) {
      transfer(file, buffer, next_count(left), 0);
      map(clusters, buffer, next_count(left));
    }
    reduce(clusters, pass);
  }
  close(file);
}

static void in_situ(struct Simulation* simulation, struct Cluster* clusters, size_t n) {
  struct Record* records = malloc(n * sizeof *records);
  require(records != NULL, "cannot keep the records");
  simulate(simulation, records, n);
  for (int pass = 1; pass <= passes; ++pass) {
    map(clusters, records, n);
    reduce(clusters, pass);
  }
  free(records);
}

int main(int argc, char** argv) {
  char* end = NULL;
  const long long n = argc == 3 ? strtoll(argv[2], &end, 10) : 0;
  // With many more records, a cluster's sums would overflow.
  if (n < 1 || n > 100000000000000 || *end != 0 ||
      (strcmp(argv[1], "disk") != 0 && strcmp(argv[1], "insitu") != 0))
    return fputs("usage: job disk|insitu N, with N from 1 to 10^14\n", stderr), 2;
  struct Simulation simulation = start_simulation();
  struct Cluster clusters[centres];
  start_clusters(clusters);
  (strcmp(argv[1], "disk") == 0 ? on_disk : in_situ)(&simulation, clusters, n);
  return 0;
}
