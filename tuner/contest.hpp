#pragma once

#include "tuner/arena.hpp"
#include "tuner/measurement/confirmation.hpp"
#include "tuner/observer.hpp"
#include "tuner/search.hpp"

namespace autobuild {

struct ContestRules {
  Seconds budget{};
  std::optional<int> most_trials;
  uint64_t seed = 1;
  std::string baseline_identity;
  Sample baseline_costs;  // from its first runs
  Seconds run_cost{};     // what one of those took of the budget
};

struct Verdict {
  std::optional<Entrant> finalist;
  Confirmation confirmation;
};

// Spends a budget on trials, races and one confirmation.
//
// Trials come in batches. Each is built and run once, which verifies it. Those that are not hopeless then
// race the baseline and the leaders so far, and the survivors are the new leaders. Time for the
// confirmation is always held back.
class Contest {
 public:
  // `save` is called whenever the trials change.
  Contest(Arena& arena, Search search, ContestRules rules, Observer& observer,
          std::function<void(const std::vector<Trial>&)> save);

  // Takes over the trials of a tuning that was cut short, and builds its best ones again.
  void resume(const std::vector<Trial>& earlier);
  void run_trials();
  Verdict confirm_finalist();

  const std::vector<Trial>& trials() const { return trials_; }

 private:
  struct History {
    Sample costs;
    Sample elapsed;
  };

  Trial& trial(Entrant entrant) { return trials_.at(entrant - 1); }
  double gain_of(Entrant entrant) const;
  double noise() const;
  Seconds run_cost(const Field& field) const;
  Seconds confirmation_time(int pairs) const;
  int pairs_wanted() const;
  Seconds time_to_keep(size_t newcomers) const;
  std::vector<Observation> observations() const;

  std::optional<Pick> next_pick(size_t newcomers);
  std::optional<double> measure(Entrant entrant);
  bool build(Trial& trial);
  bool attempt(const Pick& pick);
  bool is_hopeless(Entrant entrant, const Field& rivals);
  Field try_batch();
  void race(const Field& newcomers, int most_rounds);
  void update_estimates(Entrant anchor, const Field& field);

  Arena& arena_;
  Search search_;
  ContestRules rules_;
  Observer& observer_;
  std::function<void(const std::vector<Trial>&)> save_;
  Race race_;
  std::vector<Trial> trials_;
  std::map<Entrant, History> histories_;
  Field leaders_;              // best first
  bool needs_repair_ = false;  // contraction has been seen to change this program's output
  size_t last_progress_ = 0;   // the number of trials when the best gain last grew
  double best_gain_ = 0;
};

}  // namespace autobuild
