#pragma once

#include "measure/timing/speed_estimates.hpp"
#include "tuner/search/encoder.hpp"
#include "tuner/trials/trial.hpp"
#include "tuner/trials/trial_executor.hpp"

namespace autobuild {

// The trials of one tuning or collection. It builds and runs them through an executor, and keeps what is
// known of each. Its callers decide what to try.
class TrialSet {
 public:
  using Save = std::function<void(const std::vector<Trial>&)>;  // Called whenever the trials change.
  TrialSet(TrialExecutor& executor, const ToolchainSpaces& spaces, const BaselineRuns& baseline,
           uint64_t seed, TrialObserver& observer, Save save);

  // Takes over the trials of an interrupted tuning, and builds the `count` best ones again.
  TrialIds resume(const std::vector<Trial>& earlier, size_t count, Seconds limit);

  // Adds a trial that another worker has made. It has no build here until it is rebuilt.
  TrialId adopt(const Trial& trial);

  // Makes a trial of each pick, and builds it. Trials that `limit` cuts short are forgotten. A trial with the
  // same machine code as an earlier one (or as `only_twin`, if that is given) is marked as a duplicate of
  // that twin.
  TrialIds enter(const std::vector<Pick>& picks, Seconds limit,
                 std::optional<TrialId> only_twin = std::nullopt);
  // Runs new trials once beside the leader, which also verifies them. Returns those that passed and were not
  // stopped for being slow.
  TrialIds screen(const TrialIds& new_trials, TrialId leader, Seconds limit);
  // The same without a leader, so that no trial is stopped for being slow.
  TrialIds verify(const TrialIds& new_trials, Seconds limit);
  // Runs each trial once. A trial that fails is removed from the list.
  void round(TrialIds& ids);
  // See Race::run_while.
  TrialIds run_while(const TrialIds& ids, const std::function<bool(const TrialIds&, int)>& go_on);
  // Makes one run that does not count in the speed estimates.
  std::optional<Outcome> run(TrialId id, RunKind kind);
  // The same for runs that take turns. It returns nothing if they cannot, and then none has run.
  std::optional<std::vector<std::optional<Outcome>>> run_interleaved(const TrialIds& ids, RunKind kind);
  // Times trials by these two.
  Measure measure(RunKind kind);
  // Builds a trial that gave wrong output again, with floating-point contraction off. Returns whether it can
  // run.
  bool repair(TrialId id, Seconds limit);
  // Rejects the trial if it fails the project's own tests.
  bool passes_tests(TrialId id);
  Seconds test_cost() const { return executor_.test_estimate(); }
  // Builds a trial whose files were released. Returns false if that failed or took too long.
  bool rebuild(TrialId id, Seconds limit) { return !rebuild(TrialIds{id}, limit).empty(); }
  // The same for several trials. It returns those that can run.
  TrialIds rebuild(const TrialIds& ids, Seconds limit);
  // Makes the next trial that is entered a whole build from the start.
  void require_next_whole() { executor_.require_whole_build(static_cast<TrialId>(trials_.size()) + 1); }
  // Makes sure that the trial's build is the one that `exec` would make. Returns false if it had to be built
  // again, and that failed or took too long.
  bool build_whole(TrialId id, Seconds limit);
  // The expected time of that build, for a trial or for a configuration that is yet to be tried.
  Seconds whole_build_cost(TrialId id) const {
    return executor_.is_whole(id) ? Seconds(0) : whole_build_cost(trial(id).configuration);
  }
  Seconds whole_build_cost(const Configuration& configuration) const {
    return executor_.whole_build_estimate(configuration);
  }
  // Turns a duplicate whose files still exist back into a trial that can run.
  void revive(TrialId id);
  void release(TrialId id);
  // Reports the trials to the observer, and saves all trials.
  void publish(const TrialIds& ids);

  // Rejects a trial for a failure that was found elsewhere, such as on the full input.
  void reject(TrialId id, TrialStatus status, const std::string& reason);
  // After an interruption: forgets the trials that were entered and never published.
  void drop_unpublished() { trials_.resize(std::min(trials_.size(), published_)); }
  // Returns the trials that are not yet in the user's dataset, and marks them as being there.
  std::vector<Trial> take_unstored();

  // For a duplicate, the trial whose runs count for it. For any other trial, the trial itself.
  TrialId twin_of(TrialId id) const { return histories_.at(id).twin.value_or(id); }
  const std::vector<Trial>& trials() const { return trials_; }
  const Trial& trial(TrialId id) const { return trials_.at(id - 1); }
  bool is_running(TrialId id) const { return id == baseline_id || trial(id).status == TrialStatus::ok; }
  // The logarithm of a trial's speedup over the baseline, and the standard error of that estimate.
  double gain(TrialId id) const;
  double error(TrialId id) const;
  // See Race::gains.
  Vector gains(TrialId a, TrialId b) const { return race_.gains(a, b); }
  double noise() const { return noise_; }
  // See Race::tail_noise.
  double tail_noise() const;
  Seconds run_cost(const TrialIds& ids) const;
  // The expected time to build a configuration, or nothing if it is known to fail.
  std::optional<Seconds> build_cost(const Configuration& configuration) const;
  std::vector<Observation> observations(TrialId leader) const;
  const ToolchainSpace& space_of(const Configuration& configuration) const {
    return spaces_.at(configuration.toolchain);
  }
  const TrialExecutor& executor() const { return executor_; }
  Seconds time_left() const { return executor_.time_left(); }

 private:
  struct History {
    Vector costs;
    Vector elapsed;
    std::string hot_identity;
    std::optional<TrialId> twin;
  };
  Trial& edit(TrialId id) { return trials_.at(id - 1); }
  TrialIds build(const TrialIds& ids, Seconds limit, std::optional<TrialId> only_twin);
  std::optional<double> lost_at(TrialId id) const {
    return lost_at_.contains(id) ? std::optional(lost_at_.at(id)) : std::nullopt;
  }
  std::optional<Outcome> record(TrialId id, RunKind kind, Outcome outcome, Seconds elapsed);
  void look_for_twin(Trial& fresh, std::optional<TrialId> only_twin);
  TrialIds repair(const TrialIds& ids, Seconds limit);
  bool must_show_files(TrialId id) const;
  std::map<std::string, FileGain> file_gains(TrialId id) const;
  void first_round(const TrialIds& new_trials, TrialId leader);
  void verify_rest_of_job(TrialIds new_trials, double gain_to_beat);
  TrialIds run_and_repair(const TrialIds& new_trials, Seconds limit,
                          const std::function<void(const TrialIds&)>& run_once);
  void update_estimates();
  void save();

  TrialExecutor& executor_;
  const ToolchainSpaces& spaces_;
  std::string baseline_identity_;
  TrialObserver& observer_;
  Save save_;
  Race race_;
  SpeedEstimates estimates_;
  double noise_;
  std::vector<Trial> trials_;
  size_t published_ = 0;
  std::map<TrialId, History> histories_;
  std::vector<Filter> ruled_out_;
  // For the round that is running, the cost at which each trial is stopped.
  std::map<TrialId, double> lost_at_;
  Seconds tied_with_{HUGE_VAL};  // The time that was left when the baseline last ran in a round.
  bool needs_repair_ = false;    // Whether fused multiply-add has been seen to change this program's output.
  // The toolchains that have passed a whole run, each with whether it had a new target then.
  std::set<std::pair<std::string, bool>> verified_whole_;
  bool part_missed_failure_ = false;  // Whether a trial has passed the part, and then failed a whole run.
};

}  // namespace autobuild
