#pragma once

// A machine that is as noisy as a shared two-core virtual one, with a clock that costs nothing.

#include <cmath>

#include "tests/measure/noise.hpp"
#include "tuner/search/search.hpp"
#include "tuner/search/search_loop.hpp"

namespace autobuild::simulation {

// The real option table, for a GCC and a Clang that accept all of it.
inline const ToolchainSpaces& spaces() {
  static const ToolchainSpaces both = [] {
    const SpaceLimits limits{
        .conditions = {"avx", "avx2", "calls", "nests", "floats", "much-memory", "library-calls"},
        .allowed = {"heap", "static", "plt", "traps"}};
    ToolchainSpaces all;
    for (const Toolchain& toolchain :
         {Toolchain{Family::gcc, 12},
          Toolchain{.family = Family::clang, .major = 19, .profdata = "profdata"}})
      all.emplace(toolchain.name(),
                  ToolchainSpace({toolchain, {"-march=native"}, {Language::c}, {}}, limits));
    return all;
  }();
  return both;
}

// Every outline, all predicted to gain nothing, with the toolchains taking turns.
inline std::vector<Pick> outlines() {
  std::multimap<int, Pick> by_turn;
  for (const auto& [name, space] : spaces()) {
    int turn = 0;
    for (const Configuration& outline : space.outlines()) by_turn.emplace(turn++, Pick{outline});
  }
  std::vector<Pick> picks;
  picks.reserve(by_turn.size());
  for (const auto& [turn, pick] : by_turn) picks.push_back(pick);
  return picks;
}

// A project that builds in a second, and whose own build runs in half a second.
class SimulatedExecutor : public TrialExecutor {
 public:
  using Truth = std::function<double(const Configuration&)>;  // the real speed-up

  SimulatedExecutor(Truth truth, Seconds budget, uint64_t seed)
      : truth_(std::move(truth)), budget_(budget), left_(budget), noise_(seed), seed_(seed) {}

  std::map<TrialId, BuildOutcome> build(const Entries& entries, Seconds /*limit*/) override {
    std::map<TrialId, BuildOutcome> outcomes;
    for (const auto& [id, configuration] : entries) {
      left_ -= build_estimate(configuration);
      built[id] = trials_so_far[id] = configuration;
      outcomes[id] = {.identity = describe(configuration), .elapsed = build_estimate(configuration)};
    }
    return outcomes;
  }
  Outcome run(TrialId id, std::optional<double> lost_at) override {
    const double speedup = id == baseline_id ? 1 : truth_(built.at(id));
    if (speedup <= 0) return {.status = TrialStatus::wrong_output};
    const Seconds time(std::min(0.5 / speedup * noise_.factor() * slowness(), lost_at.value_or(HUGE_VAL)));
    left_ -= time;
    if (time.count() == lost_at) return {.status = TrialStatus::timeout, .lost = true};
    return {.cost = time.count(), .time = time};
  }
  void spend(Seconds time) { left_ -= time; }
  virtual double slowness() const { return 1; }
  size_t parallel_builds() const override { return 2; }
  Seconds time_spent() const override { return budget_ - left_; }
  void release(TrialId id) override { built.erase(id); }
  Seconds build_estimate(const Configuration& /*configuration*/) const override { return Seconds(1); }
  Seconds time_left() const override { return left_; }

  BaselineRuns first_runs() {
    BaselineRuns baseline{.run_cost = Seconds(0.5)};
    for (int first = 0; first < 3; ++first) baseline.costs.push_back(run(baseline_id, std::nullopt).cost);
    return baseline;
  }

  // Everything that `tune` does after ranking.
  Verdict tune(std::optional<int> most_trials = std::nullopt) {
    TrialObserver silent;
    TrialSet trial_set(*this, spaces(), first_runs(), seed_, silent,
                       [this](const std::vector<Trial>& all) { trials = all; });
    Search search(spaces(), {outlines()}, hot_files, seed_, times_files());
    SearchLoop search_loop(trial_set, search, {budget_, most_trials, seed_}, silent);
    if (locked) search_loop.start_from(*locked, true);
    search_loop.run_trials();
    search_loop.minimise_leader();
    return search_loop.confirm_finalist();
  }

  std::optional<Configuration> locked;
  HotFiles hot_files;
  std::map<TrialId, Configuration> built;
  std::map<TrialId, Configuration> trials_so_far;  // Those that were released too.
  std::vector<Trial> trials;

 private:
  Truth truth_;
  Seconds budget_;
  Seconds left_;
  Noise noise_;
  uint64_t seed_;
};

}  // namespace autobuild::simulation
