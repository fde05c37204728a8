#pragma once

// Several simulated machines that share one search. Each has its own clock, and the one whose clock is
// furthest behind takes the next step. A report reaches the others only once their clocks have passed its
// time.

#include <deque>

#include "tests/tuner/simulation.hpp"
#include "tuner/parallel/shared_search.hpp"

namespace autobuild::simulation {

struct SharedMemory {
  std::set<Configuration> claims;
  std::multimap<Seconds, TrialReport> reports;
};

class TrialsInMemory : public SharedTrials {
 public:
  TrialsInMemory(SharedMemory& shared, const TrialExecutor& machine, std::string name)
      : shared_(shared), machine_(machine), name_(std::move(name)) {}

  bool claim(const Configuration& configuration) override {
    if (!shared_.claims.insert(configuration).second) return false;
    shared_.reports.emplace(machine_.time_spent(), TrialReport{name_, {configuration}});
    return true;
  }
  void report(const Trial& trial, const Observation& observation) override {
    shared_.reports.emplace(machine_.time_spent(), TrialReport{name_, observation, trial});
  }
  std::vector<TrialReport> read_news() override {
    std::vector<TrialReport> news;
    for (const auto& [time, report] : shared_.reports) {
      if (time <= machine_.time_spent() && report.worker != name_ && read_.insert(&report).second)
        news.push_back(report);
    }
    return news;
  }

 private:
  SharedMemory& shared_;
  const TrialExecutor& machine_;
  std::string name_;
  std::set<const TrialReport*> read_;
};

// One core of a node that is slower than usual by a steady factor.
class SimulatedWorker : public SimulatedExecutor {
 public:
  SimulatedWorker(Truth truth, Seconds budget, uint64_t seed, double slowness, bool coordinates)
      : SimulatedExecutor(std::move(truth), budget, seed),
        slowness_(slowness),
        search_(spaces(), {outlines()}, {}, seed),
        trial_set(*this, spaces(), first_runs(), seed, silent_, [](const auto&) {}),
        shared_search(search_, trial_set, [](const Configuration&) { return true; }),
        loop(trial_set, shared_search, {.budget = budget, .seed = seed, .confirms = coordinates}, silent_) {}

  double slowness() const override { return slowness_; }
  size_t parallel_builds() const override { return 1; }

 private:
  double slowness_;
  TrialObserver silent_;
  Search search_;

 public:
  TrialSet trial_set;
  SharedSearch shared_search;
  SearchLoop loop;
};

class SimulatedCluster {
 public:
  // Every other worker is slower by `slowness`.
  SimulatedCluster(const SimulatedExecutor::Truth& truth, size_t count, Seconds budget, uint64_t seed,
                   double slowness = 1) {
    for (size_t index = 0; index < count; ++index) {
      SimulatedWorker& worker = workers.emplace_back(truth, budget, 1000 * seed + index,
                                                     (seed + index) % 2 == 1 ? slowness : 1, index == 0);
      worker.shared_search.join(std::make_unique<TrialsInMemory>(shared_, worker, std::to_string(index)),
                                count);
    }
  }

  SimulatedWorker& coordinator() { return workers.front(); }

  // Lets one worker take a step. Returns false once the coordinator has ended the trials.
  bool step() {
    SimulatedWorker& next = *std::ranges::min_element(workers, {}, &SimulatedWorker::time_spent);
    using Step = SharedSearch::Step;
    const Step step = &next == &coordinator()              ? next.shared_search.coordinate(next.loop)
                      : next.shared_search.help(next.loop) ? Step::worked
                                                           : Step::idle;
    if (step == Step::idle) next.spend(Seconds(&next == &coordinator() ? 0.3 : 1));
    return step != Step::ended;
  }

  Verdict tune() {
    while (step()) {
    }
    SimulatedWorker& first = coordinator();
    first.shared_search.conclude(first.loop);
    first.loop.minimise_leader();
    return first.loop.confirm_finalist();
  }

  std::deque<SimulatedWorker> workers;

 private:
  SharedMemory shared_;
};

}  // namespace autobuild::simulation
