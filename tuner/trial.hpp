#pragma once

#include "tuner/observer.hpp"
#include "tuner/outcome.hpp"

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

  bool failed_tests() const { return reason.starts_with(failed_tests_reason); }
  // On the workload.
  bool misbehaved() const {
    return (status == TrialStatus::wrong_output && !failed_tests()) || status == TrialStatus::crashed;
  }
};

// Also hears of a tuning's trials.
class TrialObserver : public Observer {
 public:
  virtual void trial(const Trial& /*trial*/) {}
  // The best trial so far. Null when none beats the baseline.
  virtual void leader(const Trial* /*trial*/) {}
};

}  // namespace autobuild
