#include "predictor/growth.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

// The power of the size with which the count grew in the step that ends at this index.
double power_of_step(const Vector& sizes, const Vector& counts, size_t at) {
  return std::log(counts[at] / counts[at - 1]) / std::log(sizes[at] / sizes[at - 1]);
}

bool accelerates(const Vector& sizes, const Vector& counts) {
  const size_t last = sizes.size() - 1;
  return sizes.size() > 2 &&
         power_of_step(sizes, counts, last) > std::max(power_of_step(sizes, counts, last - 1), 1.0);
}

}  // namespace

double Growth::at(double size) const {
  return constant +
         factor * std::pow(size, power) * std::pow(std::log(1 + size), logarithms) * (1 + square * size);
}

Growth fit_growth(const Vector& sizes, const Vector& counts, double tolerance, double noise) {
  std::vector<Growth> laws;
  for (const double power : {0.0, 1.0, 2.0, 3.0, 1.5, 0.5}) laws.push_back({.power = power});
  for (const double power : {1.0, 2.0}) laws.push_back({.power = power, .logarithms = 1});
  const size_t simple = laws.size();
  if (accelerates(sizes, counts)) {
    for (int step = -24; step <= 24; ++step)
      laws.push_back({.power = 1, .square = std::exp2(step / 4.0) / sizes.back()});
  }
  const size_t sums = laws.size();
  for (int step = 1; step <= 200; ++step) laws.push_back({.power = step / 50.0});
  Vector scales = counts;
  // A count that is tiny beside the largest one says little about the law.
  for (double& scale : scales)
    scale = std::max({scale, std::ranges::max(counts) / 50, noise / tolerance, 1.0});

  Growth best;
  double least_error = HUGE_VAL;
  for (size_t index = 0;
       index < laws.size() && !((index <= simple || index == sums) && least_error <= tolerance); ++index) {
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

std::optional<double> irregular_power(const Vector& sizes, const Vector& counts, double tolerance) {
  // How far the true power of such a count usually lies from 1.
  constexpr double usual_departure = 0.1;
  if (sizes.size() < 4 || std::ranges::min(counts) <= 0) return std::nullopt;
  Vector powers;
  double rise = 0;
  double fall = 0;
  for (size_t at = 1; at < sizes.size(); ++at) {
    powers.push_back(power_of_step(sizes, counts, at));
    rise = std::max(rise, powers.back() - std::ranges::min(powers));
    fall = std::max(fall, std::ranges::max(powers) - powers.back());
  }
  if (std::min(rise, fall) < 3 * tolerance) return std::nullopt;
  const double overall = mean(powers);
  // A fixed cost makes a count that grows in proportion seem to grow more slowly.
  if (overall > 0.5 && overall < 1) return 1;
  const double error = standard_error(powers);
  // A power that is clearly not 1 is left as it is.
  const double prior =
      std::pow(usual_departure, 2) + std::pow(std::max(std::abs(overall - 1) - 2 * error, 0.0), 2) * 4;
  return 1 + (overall - 1) * prior / (prior + error * error);
}

}  // namespace autobuild
