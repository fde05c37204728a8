#include "render.h"

// The whole row advances one iteration at a time, so the inner loop's pixels are independent.
void render_row(int y, int width, int counts[]) {
  float real[WIDTH], imaginary[WIDTH], c_real[WIDTH];
  float c_imaginary = 2.4f * (float)y / HEIGHT - 1.2f;
  for (int x = 0; x < width; x++) {
    c_real[x] = 3.2f * (float)x / (float)width - 2.2f;
    real[x] = imaginary[x] = 0;
    counts[x] = 0;
  }
  for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    for (int x = 0; x < width; x++) {
      float a = real[x], b = imaginary[x];
      // An escaped orbit overflows to infinity and then NaN, and neither counts as inside.
      counts[x] += a * a + b * b <= 4;
      real[x] = a * a - b * b + c_real[x];
      imaginary[x] = 2 * a * b + c_imaginary;
    }
  }
}
