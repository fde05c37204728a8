// With no argument, this is the workload. With a number from 1 to 4, it spends its time in code that the
// workload never runs.

#include <stdio.h>
#include <stdlib.h>

enum { size = 4096 };
static float left[size], right[size];
static unsigned char pixels[size + 2], smooth[size];

__attribute__((noinline)) static void scale(int count) {
  for (int i = 0; i < count; ++i) left[i] = left[i] * 0.5F + right[i];
}

__attribute__((noinline)) static void blur(void) {
  for (int i = 0; i < size; ++i) smooth[i] = (pixels[i] + 2 * pixels[i + 1] + pixels[i + 2]) / 4;
}

static unsigned digit_sum(unsigned value) {
  unsigned sum = 0;
  for (; value != 0; value /= 10) sum += value % 10;
  return sum;
}

__attribute__((noinline)) static unsigned digit_sums(unsigned first) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 40; ++i) sum += digit_sum(first + i) ^ digit_sum(first * i);
  return sum;
}

// The workload calls this, and never takes its branch.
__attribute__((noinline)) static unsigned mix(unsigned state, int count, int subtracts) {
  if (subtracts) {
    for (int i = 0; i < count; ++i) left[i] -= right[i];
    return state + 1;
  }
  for (int i = 0; i < count / 64; ++i) state = state * 31 + (state >> 7U);
  return state;
}

int main(int argc, char** argv) {
  const long path = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  const volatile int count = size;
  unsigned state = 1;
  for (int round = 0; round < 300000; ++round) {
    right[round % size] = 1, pixels[round % size] = round;
    if (path == 1) scale(count);
    if (path == 2) blur(), state += smooth[round % size];
    if (path == 3) state += digit_sums(round);
    if (path == 0 || path == 4) state = mix(state, count, path == 4);
  }
  printf("%u %g\n", state, left[1]);
}
