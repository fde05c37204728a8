#pragma once

#include "measure/observer.hpp"
#include "measure/outcome.hpp"
#include "measure/run/experiments.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

struct PreparedProject;

// How to run a build under the sampler.
struct SampledRun {
  Sampling sampling;
  bool compares_start =
      false;  // Whether a run that is stopped must have printed the start of the usual output.
};

// One build's run in a round whose runs are interleaved.
struct Turn {
  std::string slot;
  std::optional<double> lost_at;
  SampledRun how;
  double length = 1;  // Its expected time, in any unit that the round shares.
  Words prefix;       // It goes before the command.
};

// Runs builds on one workload, and judges every run by its exit status, its output and its metric.
class WorkloadVerifier {
 public:
  // Learns what to expect from the baseline's first run, which must be the latest run that was made, and from
  // `more_runs` further runs. Throws Failure if the baseline fails or disagrees with itself, and UsageError
  // if there is nothing to verify.
  WorkloadVerifier(const PreparedProject& project, Subject baseline, const RunRecord& first, int more_runs,
                   Observer& observer);

  // Runs a slot with these values on the baseline's workload, and stops the run if it outlasts `lost_at`. A
  // rejected run is described at the end of the slot's log.
  Outcome run(const std::string& slot, const Values& values, std::optional<Seconds> lost_at,
              const SampledRun& how = {}) const;

  // The same with a fixed time limit, for a run that may take much longer than the baseline's.
  Outcome run_within(const std::string& slot, const Values& values, Seconds limit,
                     const SampledRun& how = {}) const;

  // Throws Failure, as the constructor does.
  Outcome run_baseline(const SampledRun& how = {}) const;

  // Runs and judges the builds in slices. The shortest run's slices last `slice`, and the others' are longer,
  // so that all end at about the same time. A failure of the baseline is an outcome like any other. With
  // no `slice`, they run side by side.
  std::vector<Outcome> run_in_slices(const std::vector<Turn>& turns, Seconds slice) const;

  const Coverage& coverage() const { return coverage_; }
  const std::vector<Outcome>& first_runs() const { return first_runs_; }
  // If the project has a part, these followed its points.
  const std::vector<SampledExperiment>& sampled_experiments() const { return sampled_experiments_; }

  // What a run and its verification take of the budget.
  Seconds run_cost() const { return Seconds(median(run_costs_)); }

 private:
  std::optional<std::string> oversized(const Outputs& outputs) const;
  std::optional<double> cost_of(const RunRecord& run) const;
  std::optional<std::string> checker_objection(const RunRecord& run, const Subject& subject) const;
  void learn_from(const RunRecord& run);
  Outcome judge(const RunRecord& run, const Subject& subject, bool compares_start) const;
  Seconds limit_for(std::optional<Seconds> lost_at) const;
  Outcome judge_candidate(const RunRecord& run, const Subject& subject, Seconds limit,
                          const SampledRun& how) const;
  Seconds timeout(double times_the_baseline) const;

  Runner& runner_;
  Subject baseline_;
  Reference reference_;
  Coverage coverage_;
  std::vector<Outcome> first_runs_;
  std::vector<SampledExperiment> sampled_experiments_;
  Vector run_costs_;
};

}  // namespace autobuild
