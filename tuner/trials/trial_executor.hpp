#pragma once

#include <functional>

#include "measure/timing/race.hpp"
#include "tuner/trials/trial.hpp"

namespace autobuild {

using Filter = std::function<bool(const Configuration&)>;

struct BuildOutcome {
  std::string failure;       // empty if it built
  bool out_of_time = false;  // the budget stopped it, which is no fault of the configuration
  std::string identity;
  // A hash of the code where the program spends its time. It is empty if that code is unknown.
  std::string hot_identity;
  Seconds elapsed{};  // The time of this build alone, without any earlier build that it needed.
  Filter rules_out;   // Selects the other configurations that would fail for the same reason.
};

// The first runs of the project's own build, which are made before any trial.
struct BaselineRuns {
  std::string identity;
  Vector costs;
  Seconds run_cost{};  // what one run took of the budget
};

// Builds and runs trials. The search knows only this interface, so tests and benchmarks can use a simulated
// one.
class TrialExecutor {
 public:
  using Entries = std::map<TrialId, Configuration>;
  virtual ~TrialExecutor() = default;
  // Builds the entries, several at a time if the machine allows.
  virtual std::map<TrialId, BuildOutcome> build(const Entries& entries, Seconds limit) = 0;
  // Runs a trial once and verifies its output. The run may be stopped once its cost is sure to exceed
  // `lost_at`.
  virtual Outcome run(TrialId id, std::optional<double> lost_at) = 0;
  // Runs the project's own tests on a trial. Returns why they failed, or nothing if they passed or do not
  // exist.
  virtual std::string test(TrialId /*id*/) { return ""; }
  virtual Seconds test_estimate() const { return {}; }
  // Says that the trial will not run again, so its files can be removed.
  virtual void release(TrialId id) = 0;
  // The expected time to build a configuration, including one-time work such as a PGO training run.
  virtual Seconds build_estimate(const Configuration& configuration) const = 0;
  // A trial's build may compile only the hot sources. This makes the trial's later builds whole.
  virtual void require_whole_build(TrialId /*id*/) {}
  virtual bool is_whole(TrialId /*id*/) const { return true; }
  // The expected time to build the configuration whole as the finalist. It is zero if its trials are whole.
  virtual Seconds whole_build_estimate(const Configuration& /*configuration*/) const { return {}; }
  // How many builds can run side by side.
  virtual size_t parallel_builds() const = 0;
  virtual Seconds time_spent() const = 0;
  virtual Seconds time_left() const = 0;
};

}  // namespace autobuild
