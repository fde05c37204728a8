// Renders the Mandelbrot set and prints a checksum of the picture.
#include <stdio.h>
#include <time.h>

#include "render.h"

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
  double start = seconds();
  unsigned checksum = 0;
  int counts[WIDTH];
  for (int y = 0; y < HEIGHT; y++) {
    render_row(y, WIDTH, counts);
    for (int x = 0; x < WIDTH; x++) checksum = checksum * 31 + counts[x];
  }
  printf("Checksum: %08x\n", checksum);
  printf("Elapsed time: %.2f s\n", seconds() - start);
  return 0;
}
