// Looks at errno and the exception flags, and traps on a division by zero. Only an argument makes that
// matter.

#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { size = 1024 };
static double values[size], results[size];

__attribute__((noinline)) static void take_roots(void) {
  for (int i = 0; i < size; ++i) results[i] = sqrt(values[i]);
}

__attribute__((noinline)) static void invert(void) {
  for (int i = 0; i < size; ++i) results[i] = values[i] != 0 ? 1 / values[i] : 0;
}

int main(int argc, char** argv) {
  (void)argv;
  for (int i = 0; i < size; ++i) values[i] = i + 1;
  if (argc > 1) values[7] = -1, values[9] = 0;
  errno = 0;
  take_roots();
  const int refused = errno == EDOM;
  printf("refused %d invalid %d\n", refused, fetestexcept(FE_INVALID) != 0);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  invert();
  printf("inverse %a\n", results[9]);
  printf("powers %a %a\n", pow(8.0, argc > 1 ? values[299] + 0.7 : 1),
         pow(argc > 1 ? values[0] / 3 : 1, 2.0));
  return refused ? 3 : 0;
}
