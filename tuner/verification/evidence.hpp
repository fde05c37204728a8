#pragma once

// What the experiments of experiment.hpp show about the tokens of one line.

#include <array>

#include "tuner/verification/experiment.hpp"
#include "tuner/verification/masks.hpp"

namespace autobuild {

// One line, as each run of the baseline printed it.
struct LineVersions {
  std::string_view expected;
  std::vector<std::string_view> repeats;  // from the other plain runs
  std::optional<std::string_view> slow;   // absent if that experiment failed
  std::string_view fast;
  std::string_view control;
};

// The process numbers of the fast experiment and of the control.
using Processes = std::array<std::set<std::string>, 2>;

struct LineEvidence {
  LineMask mask;
  // Tokens that are zero until the clock is fast. They are times, unless a time limit changed them.
  LineMask zeros;
  bool shows_time_limit = false;  // something else changed under the fast clock alone
  bool shows_randomness = false;  // the control differs for no known cause
  bool holds_only_timings = false;
  bool label_follows_clock = false;  // as in a table whose rows are sorted by time
};

LineEvidence weigh_evidence(const LineVersions& line, const Processes& processes);

}  // namespace autobuild
