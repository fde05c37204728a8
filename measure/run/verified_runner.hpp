#pragma once

#include <deque>

#include "measure/run/workload_verifier.hpp"

namespace autobuild {

// Runs a build on every workload of the project, and verifies each output. The cost of a run is the weighted
// geometric mean of the workloads' costs, so a weight means the same for a short workload as for a long one.
class VerifiedRunner {
 public:
  // Records the baseline's output for each workload, with `more_runs` further runs to see how it varies. The
  // baseline's first run, on the heaviest workload, must be the latest run that was made.
  VerifiedRunner(const PreparedProject& project, int more_runs, Observer& observer);

  // Stops at the first workload that fails, or once the cost is sure to exceed `lost_at`.
  Outcome run(const std::string& slot, const Values& values,
              std::optional<double> lost_at = std::nullopt) const;
  Outcome run_baseline() const;

  const Coverage& coverage() const { return coverage_; }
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
};

}  // namespace autobuild
