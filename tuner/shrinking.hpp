#pragma once

// A leader gathers flags that came along with the ones that helped. First those go that the search thinks
// little of. Then each remaining choice is taken out in turn, which shows what it is worth, and those that
// are worth nothing are taken out together.

#include "tuner/roster.hpp"

namespace autobuild {

struct Worth {
  Choice choice;
  double factor;  // by how much the winner is faster with it than without, or than with -O2
};

struct Shrunk {
  Entrant winner = baseline_entrant;
  std::vector<Worth> worths;  // of those that were measured, greatest first
};

// What a thorough job would take.
Seconds time_to_shrink(const Roster& roster, Entrant leader);

// Makes at most `trials` more trials, in about `time`. The leader is left as it is.
Shrunk shrink(Roster& roster, Entrant leader, const std::vector<Simplified>& steps, size_t trials,
              Seconds time);

}  // namespace autobuild
