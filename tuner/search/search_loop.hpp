#pragma once

#include "measure/budget_plan.hpp"
#include "measure/timing/confirmation.hpp"
#include "tuner/search/flag_minimisation.hpp"

namespace autobuild {

struct SearchRules {
  Seconds budget{};
  std::optional<int> most_trials;
  uint64_t seed = 1;
  // False for the benchmark's rivals, which spend all their time on trials.
  bool confirms = true;
};

// What the search knows of the other workers that share it.
struct OtherWorkers {
  size_t count = 0;
  size_t trials = 0;             // Their trials that are in progress, or were not adopted.
  double best_gain = -HUGE_VAL;  // Of their best trial, less its error.
};

struct Verdict {
  std::optional<TrialId> finalist;
  Confirmation confirmation;
  std::vector<Contribution> contributions;
  // The speedup of each workload in the confirmation, if there are several workloads.
  Vector workload_speedups;
};

// The loop that spends a tuning's budget: it runs trials, minimises the flags of the best one, and confirms
// that one against the baseline.
//
// Trials come in batches. Each trial is run once beside the leader (the best trial so far), and that run also
// verifies its output. A trial that looks better is run again for as long as it keeps looking better, and
// becomes the leader once its advantage is unlikely to be noise.
class SearchLoop {
 public:
  SearchLoop(TrialSet& trial_set, Strategy& strategy, SearchRules rules, TrialObserver& observer)
      : trial_set_(trial_set), strategy_(strategy), rules_(rules), observer_(observer) {}

  void resume(const std::vector<Trial>& earlier);
  // Tries the lock's configuration first. If `holds` is set, that trial is the finalist unless another one is
  // confirmed to be faster.
  void start_from(const Configuration& locked, bool holds);
  void run_trials();
  void minimise_leader();
  Verdict confirm_finalist();
  // Confirms the next best trial, once the finalist has been rejected elsewhere.
  Verdict confirm_runner_up();

  // The steps of run_trials, for a search that several workers share. run_batch returns false if it found
  // nothing to try.
  bool run_batch();
  void final_race();
  void work_beside(const OtherWorkers& others) { others_ = others; }
  // Whether the time and the number of trials allow for more, and the search is still making progress.
  bool may_go_on() const;
  // Builds and races the best `count` of these adopted trials that seem to beat the leader by `doubt`
  // standard errors, and removes them from the list. Returns false if there were none.
  bool take_up(TrialIds& adopted, size_t count, double doubt);

  const SearchRules& rules() const { return rules_; }
  TrialId leader() const { return leaders_.front(); }
  std::optional<TrialId> locked_trial() const { return locked_trial_; }

 private:
  size_t first_trials_left() const;
  static constexpr int lock_comparison_pairs = 4 * fewest_pairs;

  Seconds share(Share which) const { return share_of(rules_.budget, which); }
  Seconds confirmation_time(int pairs) const;
  Seconds time_to_build() const;
  Seconds time_for_whole_build() const;
  bool build_leader_whole();
  Seconds time_for_the_end() const;
  Seconds closing_time() const;
  BatchLimits next_batch_limits() const;
  double edge_of(TrialId challenger) const;
  void challenge(TrialIds challengers);
  void set_leaders(TrialId first, const TrialIds& others);
  bool is_stuck() const;
  size_t most_searching_trials() const;
  bool is_challenged() const;
  bool leader_beats_lock();
  void add_runner_up();
  std::optional<Verdict> confirm_leader();

  TrialSet& trial_set_;
  Strategy& strategy_;
  OtherWorkers others_;
  SearchRules rules_;
  TrialObserver& observer_;
  TrialIds leaders_{baseline_id};  // the leader, then the runners-up that are kept built
  TrialIds failed_finalists_;
  std::optional<TrialId> locked_trial_;
  std::optional<TrialId> minimised_;  // The trial for which the contributions of the flags were measured.
  std::vector<Contribution> contributions_;
  size_t last_progress_ = 0;  // How many trials had been made when the leader last improved clearly.
};

}  // namespace autobuild
