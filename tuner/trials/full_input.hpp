#pragma once

#include "measure/prepare.hpp"
#include "tuner/search/search_loop.hpp"

namespace autobuild {

// The result of a search that ran on a sample of the input.
struct SampledSearch {
  std::string sample;
  std::optional<Speedup> speedup;  // The finalist's speedup on the sample.
  bool reached_full_input = false;
  std::string failure;  // Why the finalist failed on the full input, if it did.
};

// Verifies and times the finalist on the full input, if its gain on the sample was confirmed or it is the
// lock's configuration (`locked_trial`). The verdict is then replaced by that of the full input. This spends
// the time that the budget has reserved.
// Returns false if the finalist failed there, and time is left for a runner-up.
bool confirm_on_full_input(const VerifiedRunner& full_input, TrialSet& trial_set,
                           std::optional<TrialId> locked_trial, Budget& budget, uint64_t seed,
                           Verdict& verdict, SampledSearch& search, Observer& observer);

}  // namespace autobuild
