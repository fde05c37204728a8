#include "selector/model/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {
namespace {

constexpr double tail_share = 0.05;
// Errors below this are the noise of the timing.
constexpr double least_error = 0.01;
// This is as strong as ten programs of thirty rows each.
constexpr double size_penalty = 300;

double usual_error_of(const Calibration& calibration, const Vector& description) {
  return std::exp(std::min(calibration.intercept + dot(calibration.slopes, description), 1.0));
}

}  // namespace

Interval Calibration::around(double gain, const Vector& description) const {
  const double size = usual_error_of(*this, description);
  return {gain + quantiles.low * size, gain + quantiles.high * size};
}

Calibration calibrate(const Matrix& descriptions, const Vector& errors) {
  Matrix sizes;
  for (const double error : errors) sizes.push_back({std::log(std::abs(error) + least_error)});
  const Ridge fit(descriptions, sizes, size_penalty);
  Calibration calibration{.intercept = fit(Vector(descriptions.front().size())).front()};
  for (const Vector& slope : fit.slopes()) calibration.slopes.push_back(slope.front());
  Vector scaled;
  for (size_t row = 0; row < errors.size(); ++row)
    scaled.push_back(errors[row] / usual_error_of(calibration, descriptions[row]));
  std::ranges::sort(scaled);
  const auto tail = static_cast<size_t>(tail_share * static_cast<double>(scaled.size()));
  calibration.quantiles = {std::min(scaled[tail], 0.0), std::max(scaled[scaled.size() - 1 - tail], 0.0)};
  return calibration;
}

}  // namespace autobuild
