#pragma once

// One worker's side of a search that several workers share.
//
// Each worker has its own cores or its own node, its own builds and its own leader, and compares a trial only
// with builds that it runs itself. What the workers share is each trial's gain over the baseline. A worker
// that is free asks its own surrogate, given all reports and the trials in progress, so none waits for
// another.
//
// One worker is the coordinator. It adopts the others' trials into the tuning's own set, and builds and races
// those that seem to beat its leader. It alone minimises and confirms the finalist.

#include "tuner/parallel/shared_trials.hpp"
#include "tuner/search/search_loop.hpp"

namespace autobuild {

class SharedSearch : public Strategy {
 public:
  // Reports of configurations that `offers` rejects are ignored.
  SharedSearch(Strategy& own, TrialSet& trial_set, Filter offers)
      : own_(own), trial_set_(trial_set), offers_(std::move(offers)) {}

  // Until this is called, the worker searches alone. `workers` is how many are known to take part.
  void join(std::unique_ptr<SharedTrials> shared, size_t workers);

  enum class Step { worked, idle, ended };
  // Runs one batch of trials, for a worker that is not the coordinator. Returns false if it found none to
  // run.
  bool help(SearchLoop& loop);
  // The coordinator's next piece of work. It is idle while only the others have trials left.
  Step coordinate(SearchLoop& loop);
  // Adopts the last trials once the others have stopped, and runs the last race.
  void conclude(SearchLoop& loop);

  std::vector<Pick> propose(const std::vector<Observation>& observations, BatchLimits limits) override;
  size_t screening_trials() const override { return own_.screening_trials(); }
  std::vector<Simplified> simplify(const std::vector<Observation>& observations) override {
    return own_.simplify(with_others(observations));
  }
  std::vector<double> estimate_gains(const std::vector<Observation>& observations, const Configuration& with,
                                     const std::vector<std::pair<Choice, Configuration>>& without) override {
    return own_.estimate_gains(with_others(observations), with, without);
  }

 private:
  std::vector<Observation> with_others(std::vector<Observation> observations) const;
  std::vector<Configuration> in_progress() const;
  void report_changes();
  void read_news();
  void adopt(size_t most_trials);
  OtherWorkers others() const;

  Strategy& own_;
  TrialSet& trial_set_;
  Filter offers_;
  std::unique_ptr<SharedTrials> shared_;
  size_t known_workers_ = 1;
  std::set<std::string> other_workers_;
  std::map<Configuration, TrialReport> reports_;
  std::map<TrialId, std::pair<TrialStatus, int>> reported_;  // The status and the runs of each own trial.
  std::map<TrialId, Configuration> adopted_;                 // With the key of each one's report.
  TrialIds unbuilt_;                                         // The adopted trials that were not taken up.
  Seconds last_news_{};
  Seconds longest_step_{};
};

}  // namespace autobuild
