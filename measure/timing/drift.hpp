#pragma once

// Corrects timings for the machine's drift. A shared machine stays slow or fast for several runs at a time,
// which is far less than a round of thirty trials. So the runs just before and after a run say more about the
// machine's speed at that moment than the baseline's run in the same round does.

#include <span>

#include "measure/timing/race.hpp"

namespace autobuild {

struct TimedRun {
  TrialId id;
  double log_cost;
};

// Each trial's typical log cost, with the drift removed. `runs` must be in the order in which they ran.
std::map<TrialId, double> costs_without_drift(std::span<const TimedRun> runs);

}  // namespace autobuild
