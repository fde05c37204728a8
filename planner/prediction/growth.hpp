#pragma once

#include "selector/matrix.hpp"

namespace autobuild {

// count = constant + factor * size^power * log(size)^logarithms
struct Growth {
  double constant = 0;
  double factor = 0;
  double power = 0;
  int logarithms = 0;

  double at(double size) const;
};

// The simplest law that gives every count within `tolerance` of itself or within `noise`, or else the
// closest. Sizes are above 0.
Growth fit_growth(const Vector& sizes, const Vector& counts, double tolerance, double noise = 0);

struct Line {
  double constant = 0;
  double slope = 0;
};

// Of the lines that neither fall nor start below zero, the one with the least squares of error / scale.
Line fit_rising_line(const Vector& x, const Vector& y, const Vector& scales);

}  // namespace autobuild
