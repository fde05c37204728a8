#pragma once

#include "measure/observer.hpp"
#include "measure/outcome.hpp"
#include "measure/run/runner.hpp"
#include "measure/verify/reference.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

struct PreparedProject;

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
  Outcome run(const std::string& slot, const Values& values, std::optional<Seconds> lost_at) const;

  // The same with a fixed time limit, for a run that may take much longer than the baseline's.
  Outcome run_within(const std::string& slot, const Values& values, Seconds limit) const;

  // Throws Failure, as the constructor does.
  Outcome run_baseline() const;

  const Coverage& coverage() const { return coverage_; }
  const std::vector<Outcome>& first_runs() const { return first_runs_; }

  // What a run and its verification take of the budget.
  Seconds run_cost() const { return Seconds(median(run_costs_)); }

 private:
  std::optional<std::string> oversized(const Outputs& outputs) const;
  std::optional<double> cost_of(const RunRecord& run) const;
  std::optional<std::string> checker_objection(const RunRecord& run, const Subject& subject) const;
  void learn_from(const RunRecord& run);
  Outcome judge(const RunRecord& run, const Subject& subject) const;
  Seconds timeout(double times_the_baseline) const;

  Runner& runner_;
  Subject baseline_;
  Reference reference_;
  Coverage coverage_;
  std::vector<Outcome> first_runs_;
  Vector run_costs_;
};

}  // namespace autobuild
