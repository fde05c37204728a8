#include "measure/timing/confirmation.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {

Vector Confirmation::gains() const {
  Vector gains;
  std::ranges::transform(baseline_costs, finalist_costs, std::back_inserter(gains),
                         [](double before, double after) { return std::log(before) - std::log(after); });
  return gains;
}

double interleaving_margin(double gain) { return 0.005 + 0.1 * std::abs(gain); }

Confirmation judge_pairs(const Vector& baseline_costs, const Vector& finalist_costs, bool interleaved) {
  Confirmation result{
      .baseline_costs = baseline_costs, .finalist_costs = finalist_costs, .interleaved = interleaved};
  const Vector gains = result.gains();
  const bool few = gains.size() < fewest_pairs;
  const auto interval = few ? student_interval : signed_rank_interval;
  const Interval reported = interval(gains, 0.95);
  const double gain = few ? mean(gains) : hodges_lehmann(gains);
  const double margin = interleaved ? interleaving_margin(gain) : 0;
  result.speedup = {std::exp(gain), std::exp(gain - std::hypot(gain - reported.low, margin)),
                    std::exp(gain + std::hypot(reported.high - gain, margin))};
  result.confirmed = std::exp(interval(gains, 0.99).low) > smallest_gain;
  return result;
}

int pairs_to_confirm(double gain, double noise) {
  // The winner of a race is overestimated, so only part of its gain is counted. A rank test also needs enough
  // pairs to outweigh a few outliers, however large the gain is.
  const double margin = std::max(gain * 0.7 - std::log(smallest_gain), 1e-3);
  const double least = noise > gain / 5 ? 24 : 16;
  return static_cast<int>(std::clamp<double>(std::pow(5 * noise / margin, 2), least, most_pairs));
}

std::optional<Confirmation> confirm(const Measure& measure, TrialId finalist, int pairs, uint64_t seed,
                                    const std::function<bool()>& has_time, int fewest) {
  Race race(measure, seed);
  TrialIds ids{baseline_id, finalist};
  bool interleaved = true;
  for (int pair = 0; pair < fewest || (pair < pairs && has_time()); ++pair) {
    race.round(ids);
    if (ids.size() < 2) return std::nullopt;
    interleaved = interleaved && race.is_interleaved();
  }
  return judge_pairs(race.costs(baseline_id), race.costs(finalist), interleaved);
}

}  // namespace autobuild
