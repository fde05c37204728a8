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

Confirmation judge_pairs(const Vector& baseline_costs, const Vector& finalist_costs) {
  Confirmation result{.baseline_costs = baseline_costs, .finalist_costs = finalist_costs};
  const Vector gains = result.gains();
  const bool few = gains.size() < fewest_pairs;
  const auto interval = few ? student_interval : signed_rank_interval;
  const Interval reported = interval(gains, 0.95);
  result.speedup = {std::exp(few ? mean(gains) : hodges_lehmann(gains)), std::exp(reported.low),
                    std::exp(reported.high)};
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
  Confirmation result;
  Race race(
      [&](TrialId id) {
        const std::optional<double> cost = measure(id);
        if (cost) (id == finalist ? result.finalist_costs : result.baseline_costs).push_back(*cost);
        return cost;
      },
      seed);
  TrialIds ids{baseline_id, finalist};
  for (int pair = 0; pair < fewest || (pair < pairs && has_time()); ++pair) {
    race.round(ids);
    if (ids.size() < 2) return std::nullopt;
  }
  return judge_pairs(result.baseline_costs, result.finalist_costs);
}

}  // namespace autobuild
