// Three-dimensional vectors.
#pragma once

typedef struct {
  double x, y, z;
} Vec;

Vec vec_sub(Vec a, Vec b);
Vec vec_along(Vec origin, Vec direction, double t);
Vec vec_unit(Vec a);
double vec_dot(Vec a, Vec b);
