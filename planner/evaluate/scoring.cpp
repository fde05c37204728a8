#include "planner/evaluate/scoring.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace autobuild {

Score score_picks(const std::vector<Probe>& probes, const std::function<size_t(size_t)>& pick) {
  Score score{.inputs = probes.size()};
  double least = 0;
  for (size_t index = 0; index < probes.size(); ++index) {
    const double best = probes[index].least_cost();
    const double cost = probes[index].timings.at(pick(index)).cost;
    score.near_best += cost <= 1.05 * best ? 1 : 0;
    score.regret += std::log(cost / best);
    score.total += cost;
    least += best;
  }
  const auto count = static_cast<double>(probes.size());
  return {probes.size(), score.near_best / count, std::expm1(score.regret / count), score.total / least};
}

size_t best_single_variant(const std::vector<Probe>& probes) {
  std::map<size_t, double> totals;
  for (const Probe& probe : probes) {
    for (const auto& [variant, timing] : probe.timings) totals[variant] += timing.cost;
  }
  return std::ranges::min_element(totals, {}, [](const auto& each) { return each.second; })->first;
}

void to_json(Json& json, const Score& score) {
  json = {{"inputs", score.inputs},
          {"within_5_percent", score.near_best},
          {"regret", score.regret},
          {"total_over_best", score.total}};
}

}  // namespace autobuild
