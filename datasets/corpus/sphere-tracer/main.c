// Ray-traces mirrored spheres with shadows and reports the mean brightness of the picture.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#include "vec.h"

enum { ROWS = 390, COLUMNS = 320, SPHERES = 24 };
static Vec centre[SPHERES];
static double radius[SPHERES];

static uint32_t next_random(void) {
  static uint64_t state = 1707533360u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

static double uniform(void) { return next_random() / 4294967296.0; }

static int nearest(Vec origin, Vec direction, double* distance) {
  int found = -1;
  *distance = 1e30;
  for (int s = 0; s < SPHERES; s++) {
    Vec offset = vec_sub(centre[s], origin);
    double b = vec_dot(offset, direction), gap = b * b - vec_dot(offset, offset) + radius[s] * radius[s];
    if (gap < 0) continue;
    double t = b - sqrt(gap);
    if (t > 1e-6 && t < *distance) {
      *distance = t;
      found = s;
    }
  }
  return found;
}

static double trace(Vec origin, Vec direction, int depth) {
  const Vec sun = {0.48, 0.64, -0.6};
  double t;
  int s = nearest(origin, direction, &t);
  if (s < 0) return 0.3 + 0.2 * direction.y;
  Vec point = vec_along(origin, direction, t), normal = vec_unit(vec_sub(point, centre[s]));
  double light = vec_dot(normal, sun);
  if (light < 0 || nearest(point, sun, &t) >= 0) light = 0;
  if (depth == 0) return light;
  return 0.6 * light +
         0.4 * trace(point, vec_along(direction, normal, -2 * vec_dot(direction, normal)), depth - 1);
}

int main(void) {
  for (int s = 0; s < SPHERES; s++) {
    centre[s].x = 8 * uniform() - 4;
    centre[s].y = 8 * uniform() - 4;
    centre[s].z = 7 + 4 * uniform();
    radius[s] = 0.4 + 0.7 * uniform();
  }
  double total = 0;
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      total += trace((Vec){0, 0, 0},
                     vec_unit((Vec){(double)column / COLUMNS - 0.5, (double)row / ROWS - 0.5, 1}), 3);
    }
  }
  printf("mean brightness %.7f\n", total / (ROWS * COLUMNS));
  return 0;
}
