// Times the header of a plan over two inputs, which -include gives it, on inputs that a branch predictor
// cannot learn.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef AUTOBUILD_PLAN_H
int autobuild_plan_choose(double n, double keys);
#endif

enum { inputs = 1 << 18, passes = 100 };

int main(void) {
  static double values[inputs][2];
  for (int i = 0; i < inputs; ++i) {
    values[i][0] = 8 * pow(2048, drand48());
    values[i][1] = 4 * pow(250000, drand48());
  }
  volatile int sum = 0;
  const clock_t start = clock();
  for (int pass = 0; pass < passes; ++pass) {
    for (int i = 0; i < inputs; ++i) sum += autobuild_plan_choose(values[i][0], values[i][1]);
  }
  printf("the header: %.1f ns for a choice\n",
         1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / inputs / passes);
  return 0;
}
