#pragma once

#include <deque>

#include "tuner/verifier.hpp"

namespace autobuild {

// Runs a candidate on every workload. Its cost is the weighted geometric mean of theirs, so a weight means
// the same for a short workload as for a long one.
class Examiner {
 public:
  // As for Verifier. The baseline's first run, that of the heaviest workload, must be the latest run.
  Examiner(const PreparedProject& project, int more_runs, Observer& observer);

  // Ends with the first workload that fails, or once the cost is sure to be above `lost_at`.
  Outcome run(const std::string& slot, const Values& values, std::optional<double> lost_at = std::nullopt) const;
  Outcome run_baseline() const;

  const Coverage& coverage() const { return coverage_; }
  Sample first_costs() const;
  Sample first_seconds() const;
  // What a run of them all takes of the budget.
  Seconds run_cost() const;

 private:
  Outcome combine(const std::function<Outcome(size_t)>& run_workload) const;
  std::vector<Outcome> first_runs() const;

  const Settings& settings_;
  std::vector<WeightedRun> workloads_;
  std::deque<Verifier> verifiers_;
  Coverage coverage_;
};

}  // namespace autobuild
