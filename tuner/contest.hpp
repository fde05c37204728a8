#pragma once

#include "tuner/budget_plan.hpp"
#include "tuner/measurement/confirmation.hpp"
#include "tuner/shrinking.hpp"

namespace autobuild {

struct ContestRules {
  Seconds budget{};
  std::optional<int> most_trials;
  uint64_t seed = 1;
  // False for the benchmark's rivals, which spend all their time on trials.
  bool confirms = true;
};

struct Verdict {
  std::optional<Entrant> finalist;
  Confirmation confirmation;
  std::vector<Worth> worths;
  Sample workload_speedups;  // in the confirmation, if there are several
};

// Spends a budget on trials, on shrinking the best, and on one confirmation.
//
// Trials come in batches. Each is run once beside the leader, which verifies it. One that looks better runs
// again for as long as it does, and takes the lead when that is unlikely to be luck.
class Contest {
 public:
  Contest(Roster& roster, Strategy& strategy, size_t lanes, ContestRules rules, TrialObserver& observer)
      : roster_(roster), strategy_(strategy), lanes_(lanes), rules_(rules), observer_(observer) {}

  void resume(const std::vector<Trial>& earlier);
  // Tries the lock's configuration. If it `holds` the lock, it is the finalist unless another trial is
  // confirmed to be better.
  void start_from(const Configuration& locked, bool holds);
  void run_trials();
  void shrink_leader();
  Verdict confirm_finalist();

  Entrant leader() const { return leaders_.front(); }
  std::optional<Entrant> holder() const { return holder_; }

 private:
  Seconds share(Share which) const { return share_of(rules_.budget, which); }
  Seconds confirmation_time(int pairs) const;
  Seconds time_for_the_end() const;
  Seconds closing_time() const;
  Allowance next_allowance() const;
  double edge_of(Entrant challenger) const;
  void challenge(Field challengers);
  void set_leaders(Entrant first, const Field& others);
  void final_race();
  bool is_challenged() const;
  bool leader_beats_holder();
  void add_runner_up();

  Roster& roster_;
  Strategy& strategy_;
  size_t lanes_;
  ContestRules rules_;
  TrialObserver& observer_;
  Field leaders_{baseline_entrant};  // the leader, then the runners-up that are kept built
  std::optional<Entrant> holder_;
  std::optional<Entrant> shrunk_;  // the trial that the worths were first measured for
  std::vector<Worth> worths_;
  size_t last_progress_ = 0;  // the number of trials when the lead last grew
};

}  // namespace autobuild
