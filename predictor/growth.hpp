#pragma once

#include <optional>

#include "support/numeric/linear_algebra.hpp"

namespace autobuild {

// count = constant + factor * size^power * log(size)^logarithms * (1 + square * size)
struct Growth {
  double constant = 0;
  double factor = 0;
  double power = 0;
  int logarithms = 0;
  double square = 0;  // For a linear cost that a quadratic one overtakes.

  double at(double size) const;
};

// The simplest law that gives every count within the relative `tolerance` or within `noise`, or else the
// closest law. Sizes must be above 0.
Growth fit_growth(const Vector& sizes, const Vector& counts, double tolerance, double noise = 0);

// A count that depends on the input's content, as a compressor's does, grows faster in one step and slower in
// the next, and the last steps say little of what follows. For such a count this returns the power of the
// size to go by: that of the whole span, moved towards 1 the more the steps disagree. It returns nothing if
// the steps' powers rise or fall steadily, as they do where one term of a law overtakes another.
std::optional<double> irregular_power(const Vector& sizes, const Vector& counts, double tolerance);

}  // namespace autobuild
