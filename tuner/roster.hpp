#pragma once

#include "tuner/arena.hpp"
#include "tuner/measurement/standings.hpp"
#include "tuner/trial.hpp"
#include "tuner/search/point.hpp"

namespace autobuild {

// The trials of one tuning: it builds them, runs them, and keeps what is known of each. It decides nothing.
class Roster {
 public:
  using Save = std::function<void(const std::vector<Trial>&)>;  // hears whenever the trials change
  Roster(Arena& arena, const Spaces& spaces, const Incumbent& baseline, uint64_t seed, TrialObserver& observer,
         Save save);

  // Takes over the trials of a tuning that was cut short, and builds the `count` best again.
  Field resume(const std::vector<Trial>& earlier, size_t count, Seconds limit);

  // Makes trials of the picks, and builds them. Those that `limit` cuts short are forgotten. One whose code
  // is that of an earlier trial, or of `only_twin` if that is given, is a duplicate.
  Field enter(const std::vector<Pick>& picks, Seconds limit, std::optional<Entrant> only_twin = std::nullopt);
  // Runs newcomers once beside the leader, which verifies them. Gives those that are still in the running.
  Field screen(const Field& newcomers, Entrant leader, Seconds limit);
  // The same without a leader, so that none is stopped for being slow.
  Field verify(const Field& newcomers, Seconds limit);
  // Runs each once. Those that fail leave the field.
  void round(Field& field);
  // As Race::heat.
  Field heat(const Field& field, const std::function<bool(const Field&, int)>& go_on);
  // One run that counts in no round.
  std::optional<Outcome> run(Entrant entrant, std::optional<double> lost_at = std::nullopt);
  // Rejects the trial if it fails the project's own tests.
  bool passes_tests(Entrant entrant);
  Seconds test_cost() const { return arena_.test_estimate(); }
  // Builds a trial that was released. False if that failed, or the time did not suffice.
  bool rebuild(Entrant entrant, Seconds limit);
  // Lets a duplicate that has not been released run after all.
  void revive(Entrant entrant);
  void release(Entrant entrant);
  // Tells the observer of the trials, and saves them.
  void publish(const Field& field);

  // Rejects a trial for what a run showed that was not this set's.
  void reject(Entrant entrant, TrialStatus status, const std::string& reason);
  // After an interruption: forgets the trials that were entered and never published.
  void drop_unpublished() { trials_.resize(std::min(trials_.size(), published_)); }
  // Gives the trials that are not yet in the user's dataset, and marks them as being there.
  std::vector<Trial> take_unstored();

  // The trial whose runs count for a duplicate, or else the entrant itself.
  Entrant twin_of(Entrant entrant) const { return histories_.at(entrant).twin.value_or(entrant); }
  const std::vector<Trial>& trials() const { return trials_; }
  const Trial& trial(Entrant entrant) const { return trials_.at(entrant - 1); }
  bool is_running(Entrant entrant) const {
    return entrant == baseline_entrant || trial(entrant).status == TrialStatus::ok;
  }
  // The logarithm of its speed-up over the baseline, and the standard error of that against its neighbours'.
  double gain(Entrant entrant) const;
  double error(Entrant entrant) const;
  // As Race::gains.
  Sample gains(Entrant a, Entrant b) const { return race_.gains(a, b); }
  double noise() const { return noise_; }
  // As Race::wild_noise.
  double wild_noise() const;
  Seconds run_cost(const Field& field) const;
  // Of a trial's build. Nothing if it is known to fail.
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
  std::map<Entrant, double> lost_at_;  // in the round that is being run
  Seconds tied_with_{HUGE_VAL};        // the time left when the baseline last ran in a round
  bool needs_repair_ = false;          // contraction has been seen to change this program's output
};

}  // namespace autobuild
