#include "predictor/growth.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {

double Growth::at(double size) const {
  return constant + factor * std::pow(size, power) * std::pow(std::log(1 + size), logarithms);
}

Growth fit_growth(const Vector& sizes, const Vector& counts, double tolerance, double noise) {
  std::vector<Growth> laws;
  for (const double power : {0.0, 1.0, 2.0, 3.0, 1.5, 0.5}) laws.push_back({.power = power});
  for (const double power : {1.0, 2.0}) laws.push_back({.power = power, .logarithms = 1});
  const size_t simple = laws.size();
  for (int step = 1; step <= 200; ++step) laws.push_back({.power = step / 50.0});
  Vector scales = counts;
  // A count that is tiny beside the largest one says little about the law.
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
