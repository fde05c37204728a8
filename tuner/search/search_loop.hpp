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
  SearchLoop(TrialSet& trial_set, Strategy& strategy, size_t parallel_builds, SearchRules rules,
             TrialObserver& observer)
      : trial_set_(trial_set),
        strategy_(strategy),
        parallel_builds_(parallel_builds),
        rules_(rules),
        observer_(observer) {}

  void resume(const std::vector<Trial>& earlier);
  // Tries the lock's configuration first. If `holds` is set, that trial is the finalist unless another one is
  // confirmed to be faster.
  void start_from(const Configuration& locked, bool holds);
  void run_trials();
  void minimise_leader();
  Verdict confirm_finalist();

  TrialId leader() const { return leaders_.front(); }
  std::optional<TrialId> locked_trial() const { return locked_trial_; }

 private:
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
  void final_race();
  bool is_challenged() const;
  bool leader_beats_lock();
  void add_runner_up();
  std::optional<Verdict> confirm_leader();

  TrialSet& trial_set_;
  Strategy& strategy_;
  size_t parallel_builds_;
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
