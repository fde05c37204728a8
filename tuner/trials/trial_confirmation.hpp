#pragma once

// Confirms one trial against the baseline, by the method that suits the length of the job.

#include "measure/timing/confirmation.hpp"
#include "tuner/trials/trial_set.hpp"

namespace autobuild {

// The time of a confirmation that is as precise as this many pairs of runs.
Seconds confirmation_cost(const TrialSet& trial_set, TrialId finalist, int pairs);

struct TrialConfirmation {
  Confirmation confirmation;
  Vector workload_speedups;  // The speedup of each workload, if there are several.
};

// Leaves `keep` of the budget unspent if it can, though a long job may go up to `overrun` beyond the budget.
// Returns nothing if the finalist failed.
std::optional<TrialConfirmation> confirm_trial(TrialSet& trial_set, TrialId finalist, Seconds keep,
                                               Seconds overrun, uint64_t seed, Observer& observer);

}  // namespace autobuild
