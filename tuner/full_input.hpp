#pragma once

#include "tuner/contest.hpp"
#include "tuner/prepare.hpp"

namespace autobuild {

// What a search on a sample showed there.
struct SampledSearch {
  std::string sample;
  std::optional<Speedup> speedup;  // the finalist's
  bool reached_full_input = false;
  std::string failure;  // the finalist's on the full input
};

// Verifies and times the finalist of a search on a sample, if the sample gave a reason to or the finalist is the
// `holder` of the lock. The verdict is then that of the full input alone. This spends the budget's reserve.
void confirm_on_full_input(const Examiner& full_input, Roster& roster, std::optional<Entrant> holder, Budget& budget,
                           uint64_t seed, Verdict& verdict, SampledSearch& search, Observer& observer);

}  // namespace autobuild
