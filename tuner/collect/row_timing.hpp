#pragma once

#include "tuner/trials/trial_set.hpp"

namespace autobuild {

// What the timed rounds showed of one build.
struct Timing {
  double speedup = 1;
  std::optional<Sets> sets;
  Vector seconds;
  PcSamples samples;
};

// Times the baseline and all trials that can run, in shuffled rounds. The first half of the rounds is one set
// of runs, and the rest is the other. A trial that fails in any round has no result.
std::map<TrialId, Timing> time_in_rounds(TrialSet& trial_set, int rounds, uint64_t seed);

}  // namespace autobuild
