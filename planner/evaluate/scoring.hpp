#pragma once

#include <functional>

#include "planner/domain.hpp"

namespace autobuild {

// How well a way of choosing variants did, on inputs where every variant was measured. A stopped run counts
// as the time at which it was stopped.
struct Score {
  size_t inputs = 0;
  double near_best = 0;  // the share of inputs where the pick is within 5% of the best
  double regret = 0;     // The geometric mean of the pick's cost divided by the best cost, minus one.
  double total = 0;      // The total cost of the picks, divided by the total of the best costs.
};

// `pick` is given the number of the probe.
Score score_picks(const std::vector<Probe>& probes, const std::function<size_t(size_t)>& pick);

// The variant with the least total cost.
size_t best_single_variant(const std::vector<Probe>& probes);

void to_json(Json& json, const Score& score);

}  // namespace autobuild
