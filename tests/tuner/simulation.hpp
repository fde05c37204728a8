#pragma once

// A machine that is as noisy as a shared two-core virtual one, with a clock that costs nothing.

#include <cmath>

#include "compilers/option_table.hpp"
#include "tuner/contest.hpp"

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

// 32 configurations, all predicted to gain nothing.
inline std::vector<Pick> space() {
  std::vector<Pick> picks;
  for (unsigned bits = 0; bits < 32; ++bits) {
    Configuration configuration{(bits & 1U) != 0 ? "gcc-12" : "clang-19",
                                {{"level", (bits & 2U) != 0 ? "O3" : "O2"}}};
    if ((bits & 4U) != 0) configuration.options["target"] = "host";
    if ((bits & 8U) != 0) configuration.options["lto"] = "on";
    if ((bits & 16U) != 0) configuration.options["pgo"] = "on";
    picks.push_back({configuration});
  }
  return picks;
}

// A project that builds in a second, and whose own build runs in half a second.
class Machine : public Arena {
 public:
  using Truth = std::function<double(const Configuration&)>;  // the real speed-up

  Machine(Truth truth, Seconds budget, uint64_t seed)
      : truth_(std::move(truth)), budget_(budget), left_(budget), noise_(seed), seed_(seed) {}

  BuildOutcome build(Entrant entrant, const Configuration& configuration, Seconds /*limit*/) override {
    left_ -= build_estimate(configuration);
    built[entrant] = configuration;
    return {.identity = describe(configuration)};
  }
  Outcome run(Entrant entrant) override {
    const double speedup = entrant == baseline_entrant ? 1 : truth_(built.at(entrant));
    if (speedup <= 0) return {.status = TrialStatus::wrong_output};
    const Seconds time(0.5 / speedup * noise_.factor());
    left_ -= time;
    return {.cost = time.count(), .time = time};
  }
  void release(Entrant entrant) override { built.erase(entrant); }
  std::optional<Configuration> repair(const Configuration& /*configuration*/) const override {
    return std::nullopt;
  }
  Seconds build_estimate(const Configuration& /*configuration*/) const override { return Seconds(1); }
  Seconds time_left() const override { return left_; }

  // Everything that `tune` does after ranking.
  Verdict tune(std::optional<int> most_trials = std::nullopt) {
    ContestRules rules{
        .budget = budget_, .most_trials = most_trials, .seed = seed_, .run_cost = Seconds(0.5)};
    for (int first = 0; first < 3; ++first) rules.baseline_costs.push_back(run(baseline_entrant).cost);
    Observer silent;
    Contest contest(*this, Search(space()), rules, silent,
                    [this](const std::vector<Trial>& all) { trials = all; });
    contest.run_trials();
    return contest.confirm_finalist();
  }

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

}  // namespace autobuild::simulation
