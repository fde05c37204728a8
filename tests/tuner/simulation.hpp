#pragma once

// A machine that is as noisy as a shared two-core virtual one, with a clock that costs nothing.

#include <cmath>

#include "tuner/search/search_loop.hpp"
#include "measure/timing/regression_test.hpp"
#include "tuner/search/search.hpp"

namespace autobuild::simulation {

// Two runs of one binary differ by 3.6% in the median, by over 20% one time in ten, and by 2.5 times at
// worst. The large errors come in bursts of five runs on average.
class Noise {
 public:
  explicit Noise(uint64_t seed) : random_(seed) {}

  double factor() {
    if (std::bernoulli_distribution(in_burst_ ? 0.2 : 0.04)(random_)) in_burst_ = !in_burst_;
    const double burst = in_burst_ ? std::exponential_distribution(1 / 0.28)(random_) : 0;
    return std::exp(std::min(burst, std::log(2.3)) + std::normal_distribution(0.0, 0.0305)(random_));
  }

 private:
  std::mt19937_64 random_;
  bool in_burst_ = false;
};

// The real option table, for a GCC and a Clang that accept all of it.
inline const Spaces& spaces() {
  static const Spaces both = [] {
    const SpaceLimits limits{
        .facts = {"avx", "avx2", "calls", "nests", "floats", "much-memory", "library-calls"},
        .allowed = {"heap", "static", "plt", "traps"}};
    Spaces all;
    for (const Toolchain& toolchain :
         {Toolchain{Family::gcc, 12},
          Toolchain{.family = Family::clang, .major = 19, .profdata = "profdata"}})
      all.emplace(toolchain.name(), Space({toolchain, {"-march=native"}, {Language::c}, {}}, limits));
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
class Machine : public Arena {
 public:
  using Truth = std::function<double(const Configuration&)>;  // the real speed-up

  Machine(Truth truth, Seconds budget, uint64_t seed)
      : truth_(std::move(truth)), budget_(budget), left_(budget), noise_(seed), seed_(seed) {}

  std::map<Entrant, BuildOutcome> build(const Entries& entries, Seconds /*limit*/) override {
    std::map<Entrant, BuildOutcome> outcomes;
    for (const auto& [entrant, configuration] : entries) {
      left_ -= build_estimate(configuration);
      built[entrant] = configuration;
      outcomes[entrant] = {.identity = describe(configuration), .elapsed = build_estimate(configuration)};
    }
    return outcomes;
  }
  Outcome run(Entrant entrant, std::optional<double> lost_at) override {
    const double speedup = entrant == baseline_entrant ? 1 : truth_(built.at(entrant));
    if (speedup <= 0) return {.status = TrialStatus::wrong_output};
    const Seconds time(std::min(0.5 / speedup * noise_.factor() * slowness(), lost_at.value_or(HUGE_VAL)));
    left_ -= time;
    if (time.count() == lost_at) return {.status = TrialStatus::timeout, .lost = true};
    return {.cost = time.count(), .time = time};
  }
  virtual double slowness() const { return 1; }
  size_t lanes() const override { return 2; }
  Seconds time_spent() const override { return budget_ - left_; }
  void release(Entrant entrant) override { built.erase(entrant); }
  Seconds build_estimate(const Configuration& /*configuration*/) const override { return Seconds(1); }
  Seconds time_left() const override { return left_; }

  // Everything that `tune` does after ranking.
  Verdict tune(std::optional<int> most_trials = std::nullopt) {
    Incumbent baseline{.run_cost = Seconds(0.5)};
    for (int first = 0; first < 3; ++first)
      baseline.costs.push_back(run(baseline_entrant, std::nullopt).cost);
    TrialObserver silent;
    Roster roster(*this, spaces(), baseline, seed_, silent,
                  [this](const std::vector<Trial>& all) { trials = all; });
    Search search(spaces(), outlines(), {}, seed_);
    Contest contest(roster, search, lanes(), {budget_, most_trials, seed_}, silent);
    if (locked) contest.start_from(*locked, true);
    contest.run_trials();
    contest.shrink_leader();
    return contest.confirm_finalist();
  }

  std::optional<Configuration> locked;
  std::map<Entrant, Configuration> built;
  std::vector<Trial> trials;

 private:
  Truth truth_;
  Seconds budget_;
  Seconds left_;
  Noise noise_;
  uint64_t seed_;
};

// One confirmation of a finalist whose real speed-up is known.
inline Confirmation confirm_known(double speedup, int pairs, uint64_t seed) {
  Noise noise(seed);
  return *confirm(
      [&](Entrant entrant) { return noise.factor() / (entrant == baseline_entrant ? 1 : speedup); }, 1, pairs,
      ~seed);
}

// Whether `check` finds the gain gone, with time for so many pairs.
inline bool fails_check(double speedup, const Speedup& locked, int pairs, uint64_t seed) {
  Noise noise(seed);
  int runs = 0;
  const auto measure = [&](Entrant entrant) {
    return ++runs, noise.factor() / (entrant == baseline_entrant ? 1 : speedup);
  };
  return gain_is_gone(
      *retest_gain(measure, 1, locked, ~seed, [&](int more) { return runs / 2 + more <= pairs; }), locked);
}

}  // namespace autobuild::simulation
