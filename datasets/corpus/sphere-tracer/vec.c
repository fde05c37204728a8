#include "vec.h"

#include <math.h>

Vec vec_sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }

Vec vec_along(Vec origin, Vec direction, double t) {
  return (Vec){origin.x + t * direction.x, origin.y + t * direction.y, origin.z + t * direction.z};
}

double vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vec vec_unit(Vec a) { return vec_along((Vec){0, 0, 0}, a, 1 / sqrt(vec_dot(a, a))); }
