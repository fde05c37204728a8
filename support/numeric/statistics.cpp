#include "support/numeric/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace autobuild {
namespace {

Vector pairwise_averages(const Vector& values) {
  Vector averages;
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = i; j < values.size(); ++j) averages.push_back((values[i] + values[j]) / 2);
  }
  return averages;
}

// How many of the lowest rank sums together have a chance of at most `tail`, when each of the ranks
// 1 ... count is added on the toss of a coin.
size_t unlikely_rank_sums(size_t count, double tail) {
  Vector chance(count * (count + 1) / 4 + 1, 0.0);
  chance[0] = 1;
  for (size_t rank = 1; rank <= count; ++rank) {
    for (size_t sum = chance.size(); sum-- > 0;) {
      chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    }
  }
  std::partial_sum(chance.begin(), chance.end(), chance.begin());
  return std::upper_bound(chance.begin(), chance.end(), tail) - chance.begin();
}

}  // namespace

double mean(const Vector& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_error(const Vector& values) {
  const double centre = mean(values);
  const auto count = static_cast<double>(values.size());
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / std::max(count - 1, 1.0) / count);
}

double median(Vector values) {
  const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

double robust_deviation(const Vector& values) {
  const double centre = median(values);
  Vector distances;
  for (const double value : values) distances.push_back(std::abs(value - centre));
  return 1.4826 * median(distances);
}

double hodges_lehmann(const Vector& values) { return median(pairwise_averages(values)); }

Interval signed_rank_interval(const Vector& values, double confidence) {
  const size_t outside = unlikely_rank_sums(values.size(), (1 - confidence) / 2);
  if (outside == 0) return {-HUGE_VAL, HUGE_VAL};
  Vector averages = pairwise_averages(values);
  std::sort(averages.begin(), averages.end());
  return {averages[outside - 1], averages[averages.size() - outside]};
}

double student_quantile(double degrees_of_freedom, double confidence) {
  return quantile(boost::math::students_t(degrees_of_freedom), (1 + confidence) / 2);
}

Interval student_interval(const Vector& values, double confidence) {
  if (values.size() < 2) return {-HUGE_VAL, HUGE_VAL};
  const double half =
      student_quantile(static_cast<double>(values.size() - 1), confidence) * standard_error(values);
  return {mean(values) - half, mean(values) + half};
}

double expected_excess(double mean, double deviation) {
  const double z = mean / deviation;
  return deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 +
                      std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi));
}

}  // namespace autobuild
