#pragma once

#include "support/statistics.hpp"
#include "tuner/baseline.hpp"
#include "tuner/verification/reference.hpp"

namespace autobuild {

// Runs candidates on one workload, and judges every run: its exit status, its output and its metric.
class Verifier {
 public:
  // Learns what to expect from the baseline's first run, which must be the session's last, and `more_runs`
  // others. Throws Failure if the baseline fails or disagrees with itself, and UsageError if there is nothing
  // to verify.
  Verifier(Session& session, std::string command, const RunResult& first, int more_runs,
           Subject baseline = baseline_slot);

  // A rejected run is described at the end of the slot's log. One that outlasts `lost_at` is stopped.
  Outcome run(const Subject& subject, std::optional<Seconds> lost_at);

  // Likewise, for one that may take this long, however quick the baseline is.
  Outcome run_within(const Subject& subject, Seconds limit);

  // Throws Failure, as the constructor does.
  Outcome run_baseline();

  const Coverage& coverage() const { return coverage_; }
  const std::vector<Outcome>& first_runs() const { return first_runs_; }

  // What a run and its verification take of the budget.
  Seconds run_cost() const { return Seconds(median(run_costs_)); }

 private:
  std::optional<std::string> oversized(const Outputs& outputs) const;
  std::optional<double> cost_of(const RunResult& run) const;
  std::optional<std::string> checker_objection(const RunResult& run, const Values& values);
  void learn_from(const RunResult& run);
  Outcome judge(const RunResult& run, const Values& values);
  Seconds timeout(double times_the_baseline) const;

  Session& session_;
  std::string command_;
  Subject baseline_;
  Reference reference_;
  Coverage coverage_;
  std::vector<Outcome> first_runs_;
  Sample run_costs_;
};

}  // namespace autobuild
