#pragma once

#include "datasets/measurements.hpp"
#include "support/time.hpp"

namespace autobuild {

// How the reason of a trial that failed "verify.tests" begins.
inline constexpr std::string_view failed_tests_reason = "it fails the project's tests";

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

  bool failed_tests() const { return reason.starts_with(failed_tests_reason); }
  // On the workload.
  bool misbehaved() const {
    return (status == TrialStatus::wrong_output && !failed_tests()) || status == TrialStatus::crashed;
  }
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
  bool output_differs = false;  // from the reference, and not by the word of a checker
};

}  // namespace autobuild
