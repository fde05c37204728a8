// Smooths a signal again and again: a workload whose length is its first argument. With a second, it reports
// its progress.
#include <stdio.h>
#include <stdlib.h>

enum { length = 40000 };
static unsigned signal[2][length];

int main(int argc, char** argv) {
  const long passes = argc > 1 ? strtol(argv[1], NULL, 10) : 700;
  for (unsigned i = 0; i < length; ++i) signal[0][i] = i * 2654435761U;
  for (long pass = 0; pass < passes; ++pass) {
    const unsigned* from = signal[pass % 2];
    unsigned* to = signal[1 - pass % 2];
    for (int i = 1; i < length - argc; ++i)
      to[i] = (from[i - 1] + 5 * from[i] + from[i + 1]) ^ (from[i] >> 7U);
    if (argc > 2 && pass % 16 == 0) printf("pass %ld\n", pass);
  }
  unsigned checksum = 0;
  for (int i = 0; i < length; ++i) checksum = checksum * 31 + signal[passes % 2][i];
  printf("checksum %08x\n", checksum);
  return 0;
}
