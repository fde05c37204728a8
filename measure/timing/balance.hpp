#pragma once

// Finds how to divide one job among workers of unequal speed.
//
// The model is that a worker takes a fixed time plus a time for each unit of work, and that the job lasts as
// long as its slowest worker. So a run that overloads one worker shows that worker's speed. The best shares
// are those with which all workers finish together.

#include <functional>
#include <optional>

#include "support/numeric/linear_algebra.hpp"

namespace autobuild {

struct SharedRun {
  Vector shares;  // Each worker's share of the job. They add up to one.
  double cost = 0;
};

struct Balance {
  Vector shares;
  double cost = 0;  // measured on fresh runs
  // Whether the fresh runs agreed with the model. If not, these are the best shares that were run.
  bool confirmed = false;
  int runs = 0;  // How many runs were made, not counting the known ones.
};

// `run` returns the cost of a run with the given shares. If a run fails, it returns nothing, and so does the
// search. `known` holds at least one run with equal shares.
std::optional<Balance> find_balance(std::vector<SharedRun> known,
                                    const std::function<std::optional<double>(const Vector& shares)>& run);

}  // namespace autobuild
