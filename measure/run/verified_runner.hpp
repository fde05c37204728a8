#pragma once

#include <deque>

#include "measure/run/interleaver.hpp"

namespace autobuild {

// Runs a build on every workload of the project, and verifies each output. The cost of a run is the weighted
// geometric mean of the workloads' costs, so a weight means the same for a short workload as for a long one.
class VerifiedRunner {
 public:
  // Records the baseline's output for each workload, with `more_runs` further runs to see how it varies. The
  // baseline's first run, on the heaviest workload, must be the latest run that was made.
  VerifiedRunner(const PreparedProject& project, int more_runs, Observer& observer);

  // Stops at the first workload that fails, or once the cost is sure to exceed `lost_at`.
  Outcome run(const std::string& slot, const Values& values, std::optional<double> lost_at = std::nullopt,
              const SampledRun& how = {}) const;
  Outcome run_baseline(const SampledRun& how = {}) const;

  // See Interleaver.
  bool interleaves() const { return interleaver_.is_on(); }
  std::optional<std::vector<Outcome>> run_interleaved(const std::vector<Turn>& turns) const {
    return interleaver_.run(verifiers_.front(), turns);
  }

  // See Interleaver::share_memory.
  void share_memory(size_t places) const { interleaver_.share_memory(places); }
  // Runs the builds at the same time on the first workload.
  std::vector<Outcome> run_side_by_side(const std::vector<Turn>& turns) const {
    return verifiers_.front().run_in_slices(turns, {});
  }

  const Coverage& coverage() const { return coverage_; }
  const std::vector<SampledExperiment>& sampled_experiments() const {
    return verifiers_.front().sampled_experiments();
  }
  Vector first_costs() const;
  Vector first_seconds() const;
  // How much of the budget one run of all workloads takes.
  Seconds run_cost() const;

 private:
  Outcome combine(const std::function<Outcome(size_t)>& run_workload) const;
  std::vector<Outcome> first_runs() const;

  const Settings& settings_;
  std::vector<WeightedRun> workloads_;
  std::deque<WorkloadVerifier> verifiers_;
  Coverage coverage_;
  mutable Interleaver interleaver_;  // It learns from the runs whether it may go on.
};

}  // namespace autobuild
