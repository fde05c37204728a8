#pragma once

// The hot functions of the baseline and of the winner, and what the winner's compiler did differently to
// each. The reasons are read from the machine code at the sampled addresses. Unlike a compiler's remarks,
// that needs no further build, holds after LTO, and speaks only of the loops that ran.

#include "tuner/trials/trial_runner.hpp"

namespace autobuild {

struct FunctionChange {
  std::string name;  // A library that is not the project's own counts as one function.
  double seconds_before = 0;
  double seconds_after = 0;
  Words reasons;
};

// The functions that take most time in either build. It is empty if the runs are too short to sample.
std::vector<FunctionChange> compare_hot_functions(const PreparedProject& project, const TrialRunner& runner,
                                                  TrialId winner, double speedup);

}  // namespace autobuild
