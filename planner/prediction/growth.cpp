#include "planner/prediction/growth.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {

double Growth::at(double size) const {
  return constant + factor * std::pow(size, power) * std::pow(std::log(1 + size), logarithms);
}

Line fit_rising_line(const Vector& x, const Vector& y, const Vector& scales) {
  double weights = 0;
  double mean_x = 0;
  double mean_y = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double weight = 1 / (scales[i] * scales[i]);
    weights += weight;
    mean_x += (x[i] - mean_x) * weight / weights;
    mean_y += (y[i] - mean_y) * weight / weights;
  }
  double spread = 0;
  double joint = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    spread += std::pow((x[i] - mean_x) / scales[i], 2);
    joint += (x[i] - mean_x) * (y[i] - mean_y) / (scales[i] * scales[i]);
  }
  if (spread <= 0 || joint <= 0) return {std::max(mean_y, 0.0), 0};
  if (mean_y >= mean_x * joint / spread) return {mean_y - mean_x * joint / spread, joint / spread};
  return {0, std::max(joint + weights * mean_x * mean_y, 0.0) / (spread + weights * mean_x * mean_x)};
}

Growth fit_growth(const Vector& sizes, const Vector& counts, double tolerance, double noise) {
  std::vector<Growth> laws;
  for (const double power : {0.0, 1.0, 2.0, 3.0, 1.5, 0.5}) laws.push_back({.power = power});
  for (const double power : {1.0, 2.0}) laws.push_back({.power = power, .logarithms = 1});
  const size_t simple = laws.size();
  for (int step = 1; step <= 200; ++step) laws.push_back({.power = step / 50.0});
  Vector scales = counts;
  // A count that is tiny beside the largest says little of the law.
  for (double& scale : scales)
    scale = std::max({scale, std::ranges::max(counts) / 50, noise / tolerance, 1.0});

  Growth best;
  double least_error = HUGE_VAL;
  for (size_t index = 0; index < laws.size() && !(index <= simple && least_error <= tolerance); ++index) {
    Growth law = laws[index];
    law.factor = 1;
    Vector terms;
    for (const double size : sizes) terms.push_back(law.at(size));
    const Line line = fit_rising_line(terms, counts, scales);
    law.constant = line.constant;
    law.factor = line.slope;
    double error = 0;
    for (size_t i = 0; i < sizes.size(); ++i)
      error = std::max(error, std::abs(law.at(sizes[i]) - counts[i]) / scales[i]);
    if (error < least_error) best = law, least_error = error;
  }
  return best;
}

}  // namespace autobuild
