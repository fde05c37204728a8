#pragma once

// Shares of one job for unequal workers.
//
// A worker takes a fixed time and a time for each unit of work, and the job lasts as long as its slowest
// worker. A run that overloads one worker shows that one's cost. The best shares are those where all end
// together.

#include <functional>
#include <optional>

#include "selector/matrix.hpp"

namespace autobuild {

struct SharedRun {
  Vector shares;  // they add up to one
  double cost = 0;
};

struct Balance {
  Vector shares;
  double cost = 0;         // measured on fresh runs
  bool confirmed = false;  // those bore the fit out; otherwise these are the best shares that were run
  int runs = 0;            // besides the known ones
};

// `run` gives the cost of some shares, or nothing if the run failed, which ends the search with nothing.
// `known` are runs with equal shares, at least one.
std::optional<Balance> find_balance(std::vector<SharedRun> known,
                                    const std::function<std::optional<double>(const Vector& shares)>& run);

}  // namespace autobuild
