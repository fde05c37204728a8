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

// For a job of which the search runs only a part.
struct WholeRunCosts {
  Seconds run{};              // What a whole run of the baseline takes of the budget.
  bool is_long = false;       // Whether a confirmation must do with a few of them.
  bool in_pairs = false;      // Whether the confirmation runs them in interleaved pairs.
  size_t earlier = 0;         // How many of them have followed the job's progress points.
  bool suits_trials = false;  // Whether the search can afford a few of them.
};

// The PC samples of all of a trial's runs, and how many of them fell in each hot file.
struct FileSamples {
  double total = 0;
  std::map<std::string, double> by_file;
};

// Which of the executor's runs to make.
enum class RunKind { estimate, whole, followed };

// A trial in an interleaved round. See Turn for the other members.
struct Entrant {
  TrialId id = baseline_id;
  std::optional<double> lost_at;
  double length = 1;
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
  // The same for the search, which may be sampled, and may run only a part of the job. The cost is then that
  // which the part suggests for the whole.
  virtual Outcome estimate(TrialId id, std::optional<double> lost_at) { return run(id, lost_at); }
  // It is set if estimates run only a part.
  virtual std::optional<WholeRunCosts> whole_run_costs() const { return std::nullopt; }
  // A whole run under the sampler, which for a long job also follows its progress points. The baseline of
  // such a job has made some already.
  virtual Outcome run_followed(TrialId id) { return run(id, std::nullopt); }
  virtual std::vector<WholeRun> earlier_whole_runs() const { return {}; }
  // Whether the trial's followed run passed progress points, or a build of its hot sources runs the part for
  // it.
  virtual bool can_run_part(TrialId /*id*/) const { return false; }
  // Whether the runs of a round can be interleaved, and such a round. It returns nothing if they cannot.
  virtual bool interleaves() const { return false; }
  virtual std::optional<std::vector<Outcome>> run_interleaved(const std::vector<Entrant>& /*entrants*/,
                                                              RunKind /*kind*/) {
    return std::nullopt;
  }
  // How many followed runs of the finalist give enough samples to show its hot functions, or zero if none do.
  virtual int runs_to_time_functions() const { return 0; }
  // Whether estimates give a time for each hot file, and what they have given.
  virtual bool times_files() const { return false; }
  virtual FileSamples file_samples(TrialId /*id*/) const { return {}; }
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
