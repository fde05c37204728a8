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
  std::optional<double> slower_than;  // a speed-up that it fell short of, if its run was stopped for that
  double at_seconds = 0;              // into the tuning
  bool stored = false;                // already in the user's dataset

  bool misbehaved() const { return status == TrialStatus::wrong_output || status == TrialStatus::crashed; }
};

// One run of a candidate, verified.
struct Outcome {
  TrialStatus status = TrialStatus::ok;
  double cost = 0;  // its time, or the user's metric turned so that less is better
  Seconds time{};
  Seconds waited{};           // that, or with a launcher all that it took
  std::vector<double> parts;  // each workload's cost, if there are several
  bool lost = false;          // it was stopped, as it could no longer win
  std::string reason;
  std::optional<double> tolerance_needed;
  std::string expected_line;  // where its output differed
};

}  // namespace autobuild
