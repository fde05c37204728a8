#pragma once

#include "measure/run/runner.hpp"
#include "measure/verify/reference.hpp"
#include "profiler/pc_sampler/pc_samples.hpp"
#include "project/build/builder.hpp"

namespace autobuild {

inline Outputs outputs_of(const RunRecord& run) { return {run.output, run.errors, run.files}; }

// An experiment that also followed the job's progress points.
struct SampledExperiment {
  Seconds time;
  std::vector<SampledProcess> processes;
  bool is_typical;  // Whether it took as long as a plain run, since it ran alone and seldom read its clocks.
};

// Runs the experiments of experiment.hpp on one workload, and lets the reference learn its masks from them.
class Experimenter {
 public:
  // An ordinary run takes `run_time`, and an experiment may take up to `limit`. With `side_by_side`, the fast
  // one and its control run at the same time.
  Experimenter(Builder& builder, Runner& runner, Reference& reference, Subject baseline, Seconds run_time,
               Seconds limit, Sampling sampling, bool side_by_side)
      : builder_(builder),
        runner_(runner),
        reference_(reference),
        subject_(std::move(baseline)),
        run_time_(run_time),
        limit_(limit),
        sampling_(std::move(sampling)),
        side_by_side_(side_by_side) {}

  // The reference must already hold the baseline's ordinary runs. Returns whether some output seems to be
  // random.
  bool learn_masks();

  const std::vector<SampledExperiment>& sampled() const { return sampled_; }

 private:
  struct Round {
    Reference::Signs signs;
    bool complete = false;  // the program survived every experiment
  };
  Round run_round(Departure departure);
  fs::path folder_of(Experiment experiment) const;
  RunOrder order_for(Experiment experiment, Departure departure) const;
  std::optional<bool> learn_from(Experiment experiment, const RunRecord& run, bool ran_alone);
  std::optional<bool> run(Experiment experiment, Departure departure);
  bool run_fast_beside_control(Departure departure);
  void link_dynamically();

  Builder& builder_;
  Runner& runner_;
  Reference& reference_;
  Subject subject_;
  Seconds run_time_;
  Seconds limit_;
  Sampling sampling_;
  bool side_by_side_;
  std::vector<SampledExperiment> sampled_;
  long clock_readings_ = 0;
  int ranks_ = 1;
};

}  // namespace autobuild
