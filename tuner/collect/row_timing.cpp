#include "tuner/collect/row_timing.hpp"

#include <cmath>

#include "measure/timing/drift.hpp"

namespace autobuild {
namespace {

// More builds in turns would take more memory, and leave each other colder caches.
constexpr size_t largest_group = 5;

class RoundTimer {
 public:
  RoundTimer(TrialSet& trial_set, uint64_t seed) : trial_set_(trial_set), random_(seed) {}

  void run_round(TrialIds ids) {
    std::shuffle(ids.begin(), ids.end(), random_);
    TrialIds alone;
    std::erase(ids, baseline_id);
    for (size_t first = 0; first < ids.size(); first += largest_group) {
      const auto group = std::span(ids).subspan(first, std::min(largest_group, ids.size() - first));
      if (!run_in_turns({group.begin(), group.end()})) alone.insert(alone.end(), group.begin(), group.end());
    }
    if (alone.empty() && !ids.empty()) return;
    alone.push_back(baseline_id);
    std::shuffle(alone.begin(), alone.end(), random_);
    for (const TrialId id : alone) record(id, trial_set_.run(id, RunKind::estimate), 1);
  }

  const std::vector<TimedRun>& runs() const { return runs_; }
  const Timing& timing(TrialId id) const { return timings_.at(id); }

 private:
  // The builds of a group meet the same machine, and the baseline's run among them shows how fast that was.
  bool run_in_turns(TrialIds group) {
    group.push_back(baseline_id);
    const auto outcomes = trial_set_.run_interleaved(group, RunKind::estimate);
    if (!outcomes) return false;
    const double baseline_cost = outcomes->back().value().cost;
    if (usual_cost_ == 0) usual_cost_ = baseline_cost;
    for (size_t index = 0; index < group.size(); ++index)
      record(group[index], outcomes->at(index), usual_cost_ / baseline_cost);
    return true;
  }

  void record(TrialId id, const std::optional<Outcome>& outcome, double correction) {
    if (!outcome) return;
    runs_.push_back({id, std::log(outcome->cost * correction)});
    timings_[id].seconds.push_back(outcome->time.count());
    add_samples(timings_[id].samples, outcome->samples);
  }

  TrialSet& trial_set_;
  std::mt19937_64 random_;
  double usual_cost_ = 0;  // The baseline's cost in the first group.
  std::vector<TimedRun> runs_;
  std::map<TrialId, Timing> timings_;
};

TrialIds running_in(const TrialSet& trial_set) {
  TrialIds ids{baseline_id};
  for (const Trial& trial : trial_set.trials()) {
    if (trial_set.is_running(trial.number)) ids.push_back(trial.number);
  }
  return ids;
}

}  // namespace

std::map<TrialId, Timing> time_in_rounds(TrialSet& trial_set, int rounds, uint64_t seed) {
  RoundTimer timer(trial_set, seed);
  size_t first_set = 0;
  for (int round = 0; round < rounds; ++round) {
    if (round == rounds / 2) first_set = timer.runs().size();
    timer.run_round(running_in(trial_set));
  }
  const std::span runs(timer.runs());
  const auto all = costs_without_drift(runs);
  const auto first = costs_without_drift(runs.first(first_set));
  const auto second = costs_without_drift(runs.subspan(first_set));
  std::map<TrialId, Timing> timings;
  for (const TrialId id : running_in(trial_set)) {
    const auto speedup = [&](const std::map<TrialId, double>& costs) {
      return std::exp(costs.at(baseline_id) - costs.at(id));
    };
    Timing& timing = timings[id] = timer.timing(id);
    timing.speedup = speedup(all);
    if (rounds >= 2) timing.sets = Sets{speedup(first), speedup(second)};
  }
  return timings;
}

}  // namespace autobuild
