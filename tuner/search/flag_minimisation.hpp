#pragma once

// Flag minimisation. A leader gathers flags that merely came along with the ones that helped. First the flags
// from which the search expects least are removed together. Then each remaining choice is removed in turn,
// which measures its contribution, and those that contribute nothing are removed together.

#include "tuner/trials/trial_set.hpp"

namespace autobuild {

struct Contribution {
  Choice choice;
  // How much faster the winner is with this choice than without it. A level is compared with -O2.
  double factor;
  bool measured = true;  // Otherwise it is estimated from the other trials and the network's predictions.
};

struct Minimised {
  TrialId winner = baseline_id;
  std::vector<Contribution> contributions;  // The contributions that were measured, the largest first.
};

// The time that a complete minimisation would take.
Seconds time_to_minimise(const TrialSet& trial_set, TrialId leader);

// Makes at most `trials` more trials, in about `time`. The leader's own trial is not changed.
Minimised minimise_flags(TrialSet& trial_set, TrialId leader, const std::vector<Simplified>& steps,
                         size_t trials, Seconds time);

// Adds an estimate for each choice of the trial whose contribution was not measured. The estimates rest on
// rough trials, so they are scaled down if together they exceed its confirmed `speedup`.
void estimate_contributions(const TrialSet& trial_set, TrialId id, double speedup, Strategy& strategy,
                            std::vector<Contribution>& contributions);

}  // namespace autobuild
