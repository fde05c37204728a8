#pragma once

// Decides from the experiments of experiment.hpp which tokens of one line are timings, dates or host names,
// and which are results.

#include <array>

#include "measure/verify/masks/experiment.hpp"
#include "measure/verify/masks/masks.hpp"

namespace autobuild {

// One line, as each run of the baseline printed it.
struct LineVersions {
  std::string_view expected;
  std::vector<std::string_view> repeats;  // from the other plain runs
  std::optional<std::string_view> slow;   // absent if that experiment failed
  std::string_view fast;
  std::string_view control;
  std::optional<std::string_view> mirror;
};

// The process ids of the fast experiment and of the control.
using Processes = std::array<std::set<std::string>, 2>;

struct LineEvidence {
  LineMask mask;
  // Tokens that are zero unless the clock is fast. They are times, unless a time limit is what changed them.
  LineMask zeros;
  bool shows_time_limit = false;  // Whether something that is no timing changed under the fast clock alone.
  bool shows_randomness = false;  // Whether the control differs from the fast experiment for no known cause.
  bool holds_only_timings = false;
  bool label_follows_clock = false;  // as in a table whose rows are sorted by time
};

LineEvidence weigh_evidence(const LineVersions& line, const Processes& processes);

}  // namespace autobuild
