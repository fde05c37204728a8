#pragma once

// Flag minimisation. A leader gathers flags that merely came along with the ones that helped. First the flags
// from which the search expects least are removed together. Then each remaining choice is removed in turn,
// which measures its contribution, and those that contribute nothing are removed together.

#include "tuner/trials/trial_set.hpp"

namespace autobuild {

struct Worth {
  Choice choice;
  // How much faster the winner is with this choice than without it. A level is compared with -O2.
  double factor;
};

struct Shrunk {
  Entrant winner = baseline_entrant;
  std::vector<Worth> worths;  // The contributions that were measured, the largest first.
};

// The time that a complete minimisation would take.
Seconds time_to_shrink(const Roster& roster, Entrant leader);

// Makes at most `trials` more trials, in about `time`. The leader's own trial is not changed.
Shrunk shrink(Roster& roster, Entrant leader, const std::vector<Simplified>& steps, size_t trials,
              Seconds time);

}  // namespace autobuild
