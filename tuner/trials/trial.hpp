#pragma once

#include "measure/observer.hpp"
#include "measure/outcome.hpp"

namespace autobuild {

// One configuration that was tried. Its speedup is the race's estimate, which is too high for the best
// trials.
struct Trial : Measurement {
  int number = 0;        // Trials are numbered from 1.
  std::string reason;    // why it was rejected
  std::string identity;  // of its binaries
  double predicted = 1;  // The speedup that the network predicted.
  std::optional<double> tolerance_needed;
  // If its run was stopped for being slow, a speedup that it is known to fall short of.
  std::optional<double> slower_than;
  double at_seconds = 0;  // When it finished, counted from the start of the tuning.
  bool stored = false;    // already in the user's dataset

  bool failed_tests() const { return reason.starts_with(failed_tests_reason); }
  // Whether it crashed or gave wrong output on the workload itself.
  bool misbehaved() const {
    return (status == TrialStatus::wrong_output && !failed_tests()) || status == TrialStatus::crashed;
  }
};

// An observer that is also told about a tuning's trials.
class TrialObserver : public Observer {
 public:
  virtual void trial(const Trial& /*trial*/) {}
  // The best trial so far. Null when none beats the baseline.
  virtual void leader(const Trial* /*trial*/) {}
};

}  // namespace autobuild
