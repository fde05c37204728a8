#pragma once

#include "support/numeric/linear_algebra.hpp"

namespace autobuild {

// count = constant + factor * size^power * log(size)^logarithms
struct Growth {
  double constant = 0;
  double factor = 0;
  double power = 0;
  int logarithms = 0;

  double at(double size) const;
};

// The simplest law that gives every count within the relative `tolerance` or within `noise`, or else the
// closest law. Sizes must be above 0.
Growth fit_growth(const Vector& sizes, const Vector& counts, double tolerance, double noise = 0);

}  // namespace autobuild
