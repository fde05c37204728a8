#pragma once

// Gives a prediction an interval that holds the measured gain nine times in ten.
//
// Some programs and options are much harder to predict than others. So a regression first learns the usual
// size of the network's errors on programs that it has not seen. The interval is that size times the
// quantiles of the errors in units of it, which assumes nothing of their distribution.

#include "support/numeric/statistics.hpp"

namespace autobuild {

struct Calibration {
  // Together these give the logarithm of an error's usual size.
  Vector slopes;
  double intercept = 0;
  Interval quantiles{0, 0};

  // `description` has one value for each slope.
  Interval around(double gain, const Vector& description) const;
};

// Each error is a measured gain less its prediction, and has one description. There must be at least one.
Calibration calibrate(const Matrix& descriptions, const Vector& errors);

}  // namespace autobuild
