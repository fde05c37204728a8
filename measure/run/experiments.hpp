#pragma once

#include "measure/run/runner.hpp"
#include "measure/verify/reference.hpp"
#include "project/build/builder.hpp"

namespace autobuild {

inline Outputs outputs_of(const RunRecord& run) { return {run.output, run.errors, run.files}; }

// Runs the experiments of experiment.hpp on one workload, and lets the reference learn its masks from them.
class Experimenter {
 public:
  // An ordinary run takes `run_time`, and an experiment may take up to `limit`.
  Experimenter(Builder& builder, Runner& runner, Reference& reference, Subject baseline, Seconds run_time,
               Seconds limit)
      : builder_(builder),
        runner_(runner),
        reference_(reference),
        subject_(std::move(baseline)),
        run_time_(run_time),
        limit_(limit) {}

  // The reference must already hold the baseline's ordinary runs. Returns whether some output seems to be
  // random.
  bool learn_masks();

 private:
  struct Round {
    Reference::Signs signs;
    bool complete = false;  // the program survived every experiment
  };
  Round run_round(Departure departure);
  std::optional<bool> run(Experiment experiment, Departure departure);
  void link_dynamically();

  Builder& builder_;
  Runner& runner_;
  Reference& reference_;
  Subject subject_;
  Seconds run_time_;
  Seconds limit_;
  long clock_readings_ = 0;
};

}  // namespace autobuild
