#pragma once

// A shared machine stays slow or fast for several runs at a time, which is far less than a round of thirty
// candidates. So the runs just before and after one say more about its luck than the baseline's in that
// round.

#include <span>

#include "tuner/measurement/race.hpp"

namespace autobuild {

struct TimedRun {
  Entrant entrant;
  double log_cost;
};

// Each entrant's typical logarithm of cost, less the machine's drift. `runs` are in the order that they ran.
std::map<Entrant, double> costs_without_drift(std::span<const TimedRun> runs);

}  // namespace autobuild
