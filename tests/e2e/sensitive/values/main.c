// With no argument every result is exact, whatever the arithmetic. With one, each shows a liberty that was
// taken.

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { size = 96 };
static float left[size], right[size], grid[size][size], product[size][size];

__attribute__((noinline)) static int flat_triangles(const float* a, const float* b, const float* c,
                                                    const float* d) {
  int count = 0;
  for (int i = 0; i < size; ++i) count += a[i] * b[i] - c[i] * d[i] == 0;
  return count;
}

__attribute__((noinline)) static float total(const float* entries, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += entries[i];
  return sum;
}

// GCC ignores this pragma.
__attribute__((noinline)) static float hinted_total(const float* entries, int count) {
  float sum = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < count; ++i) sum += entries[i];
  return sum;
}

__attribute__((noinline)) static void multiply(void) {
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      for (int k = 0; k < size; ++k) product[i][j] += grid[i][k] * grid[k][j];
    }
  }
}

int main(int argc, char** argv) {
  (void)argv;
  const int hard = argc > 1;
  for (int i = 0; i < size; ++i) {
    left[i] = hard ? 1 + (float)i / 7 : (float)i;
    right[i] = hard ? 2 + (float)i / 3 : 1;
    for (int j = 0; j < size; ++j) grid[i][j] = hard ? 1.0F / (float)(1 + i + j) : 1;
  }
  printf("flat %d\n", flat_triangles(left, right, right, left));
  multiply();
  printf("product %a\n", total(&product[0][0], size));
  for (int i = 0; i < size; ++i) right[i] = sinf(hard ? left[i] : 0) + sqrtf(left[i] * left[i]) / 3;
  printf("sines %a\n", hard ? total(right, size) : 0);
  if (hard) left[0] = 1e12F, left[1] = -1e12F;
  printf("sums %a %a\n", total(left, size), hinted_total(left, size));

  volatile double inputs[] = {hard ? NAN : 1, hard ? DBL_MIN : 1, hard ? -0.0 : 1, hard ? 1e300 : 1};
  const double missing = inputs[0];
  const double complex huge = inputs[3] + inputs[3] * I;
  const double complex other = inputs[3] - inputs[3] * I;
  printf("nan %d tiny %a zero %a\n", isnan(missing) != 0, inputs[1] / 4, inputs[2] + 0.0);
  printf("quotient %a\n", cimag(huge / other));
}
