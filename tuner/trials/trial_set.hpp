#pragma once

#include "tuner/trials/trial_executor.hpp"
#include "measure/timing/speed_estimates.hpp"
#include "tuner/trials/trial.hpp"
#include "tuner/search/point.hpp"

namespace autobuild {

// The trials of one tuning or collection. It builds and runs them through an executor, and keeps what is
// known of each. Its callers decide what to try.
class Roster {
 public:
  using Save = std::function<void(const std::vector<Trial>&)>;  // Called whenever the trials change.
  Roster(Arena& arena, const Spaces& spaces, const Incumbent& baseline, uint64_t seed, TrialObserver& observer,
         Save save);

  // Takes over the trials of an interrupted tuning, and builds the `count` best ones again.
  Field resume(const std::vector<Trial>& earlier, size_t count, Seconds limit);

  // Makes a trial of each pick, and builds it. Trials that `limit` cuts short are forgotten. A trial with the
  // same machine code as an earlier one (or as `only_twin`, if that is given) is marked as a duplicate of
  // that twin.
  Field enter(const std::vector<Pick>& picks, Seconds limit, std::optional<Entrant> only_twin = std::nullopt);
  // Runs new trials once beside the leader, which also verifies them. Returns those that passed and were not
  // stopped for being slow.
  Field screen(const Field& newcomers, Entrant leader, Seconds limit);
  // The same without a leader, so that no trial is stopped for being slow.
  Field verify(const Field& newcomers, Seconds limit);
  // Runs each trial once. A trial that fails is removed from the list.
  void round(Field& field);
  // See Race::run_while.
  Field heat(const Field& field, const std::function<bool(const Field&, int)>& go_on);
  // Makes one run that does not count in the speed estimates.
  std::optional<Outcome> run(Entrant entrant, std::optional<double> lost_at = std::nullopt);
  // Rejects the trial if it fails the project's own tests.
  bool passes_tests(Entrant entrant);
  Seconds test_cost() const { return arena_.test_estimate(); }
  // Builds a trial whose files were released. Returns false if that failed or took too long.
  bool rebuild(Entrant entrant, Seconds limit);
  // Turns a duplicate whose files still exist back into a trial that can run.
  void revive(Entrant entrant);
  void release(Entrant entrant);
  // Reports the trials to the observer, and saves all trials.
  void publish(const Field& field);

  // Rejects a trial for a failure that was found elsewhere, such as on the full input.
  void reject(Entrant entrant, TrialStatus status, const std::string& reason);
  // After an interruption: forgets the trials that were entered and never published.
  void drop_unpublished() { trials_.resize(std::min(trials_.size(), published_)); }
  // Returns the trials that are not yet in the user's dataset, and marks them as being there.
  std::vector<Trial> take_unstored();

  // For a duplicate, the trial whose runs count for it. For any other trial, the trial itself.
  Entrant twin_of(Entrant entrant) const { return histories_.at(entrant).twin.value_or(entrant); }
  const std::vector<Trial>& trials() const { return trials_; }
  const Trial& trial(Entrant entrant) const { return trials_.at(entrant - 1); }
  bool is_running(Entrant entrant) const {
    return entrant == baseline_entrant || trial(entrant).status == TrialStatus::ok;
  }
  // The logarithm of a trial's speedup over the baseline, and the standard error of that estimate.
  double gain(Entrant entrant) const;
  double error(Entrant entrant) const;
  // See Race::gains.
  Sample gains(Entrant a, Entrant b) const { return race_.gains(a, b); }
  double noise() const { return noise_; }
  // See Race::tail_noise.
  double wild_noise() const;
  Seconds run_cost(const Field& field) const;
  // The expected time to build a configuration, or nothing if it is known to fail.
  std::optional<Seconds> build_cost(const Configuration& configuration) const;
  std::vector<Observation> observations(Entrant leader) const;
  const Space& space_of(const Configuration& configuration) const {
    return spaces_.at(configuration.toolchain);
  }
  Seconds time_left() const { return arena_.time_left(); }

 private:
  struct History {
    Sample costs;
    Sample elapsed;
    std::string hot_identity;
    std::optional<Entrant> twin;
  };
  Trial& edit(Entrant entrant) { return trials_.at(entrant - 1); }
  Field build(const Field& field, Seconds limit, std::optional<Entrant> only_twin);
  void look_for_twin(Trial& fresh, std::optional<Entrant> only_twin);
  Field repair(const Field& field, Seconds limit);
  void first_round(const Field& newcomers, Entrant leader);
  Field run_and_repair(const Field& newcomers, Seconds limit, const std::function<void(const Field&)>& run_once);
  void update_estimates();
  void save();

  Arena& arena_;
  const Spaces& spaces_;
  std::string baseline_identity_;
  TrialObserver& observer_;
  Save save_;
  Race race_;
  Standings standings_;
  double noise_;
  std::vector<Trial> trials_;
  size_t published_ = 0;
  std::map<Entrant, History> histories_;
  std::vector<Filter> doomed_;
  // For the round that is running, the cost at which each trial is stopped.
  std::map<Entrant, double> lost_at_;
  Seconds tied_with_{HUGE_VAL};  // The time that was left when the baseline last ran in a round.
  bool needs_repair_ = false;  // Whether fused multiply-add has been seen to change this program's output.
};

}  // namespace autobuild
