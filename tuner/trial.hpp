#pragma once

#include "datasets/measurements.hpp"
#include "support/time.hpp"

namespace autobuild {

// One configuration that was tried. Its speed-up is the race's estimate, which flatters the best.
struct Trial : Measurement {
  int number = 0;        // from 1
  std::string reason;    // why it was rejected
  std::string identity;  // of its binaries
  double predicted = 1;  // the network's speed-up
  std::optional<double> tolerance_needed;
  double at_seconds = 0;  // into the tuning
  bool stored = false;    // already in the user's dataset
};

// One run of a candidate, verified.
struct Outcome {
  TrialStatus status = TrialStatus::ok;
  double cost = 0;  // its time, or the user's metric turned so that less is better
  Seconds time{};
  std::string reason;
  std::optional<double> tolerance_needed;
  std::string expected_line;  // where its output differed
};

}  // namespace autobuild
