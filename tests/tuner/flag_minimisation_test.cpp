#include "tuner/search/flag_minimisation.hpp"

#include <doctest/doctest.h>

#include "tests/tuner/simulation.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

// Its runs differ by a fifth of a percent, as interleaved runs can.
class QuietMachine : public SimulatedExecutor {
 public:
  QuietMachine(const Truth& truth, uint64_t seed)
      : SimulatedExecutor(truth, Seconds(900), seed), speedup_of_(truth), random_(seed) {}

  Outcome run(TrialId id, std::optional<double> /*lost_at*/) override {
    const double speedup = id == baseline_id ? 1 : speedup_of_(built.at(id));
    const Seconds time(0.5 / speedup * std::lognormal_distribution(0.0, 0.002)(random_));
    spend(time);
    return {.cost = time.count(), .time = time};
  }

 private:
  Truth speedup_of_;
  std::mt19937_64 random_;
};

// Minimises a leader with six options that are each worth `worth`, of which the search expects nothing.
// Returns how many of them are left.
size_t options_left(double worth, uint64_t seed) {
  const Configuration plain{"clang-19", {{"level", "O2"}}, {}};
  const auto truth = [&](const Configuration& each) {
    return 1.1 * std::pow(worth, static_cast<double>(each.options.size() - 1));
  };
  const ToolchainSpace& space = spaces().at(plain.toolchain);
  Configuration leader = plain;
  std::vector<Simplified> steps;
  for (const Choice& choice : std::vector<Choice>{{"target", "host", ""},
                                                  {"lto", "on", ""},
                                                  {"pgo", "on", ""},
                                                  {"inline", "more", ""},
                                                  {"if-convert", "less", ""},
                                                  {"align-loops", "64", ""}}) {
    steps.insert(steps.begin(), {.configuration = leader});
    leader = space.apply(leader, choice);
  }
  REQUIRE(leader.options.size() == 7);

  QuietMachine machine(truth, seed);
  BaselineRuns baseline{.run_cost = Seconds(0.5)};
  for (int run = 0; run < 3; ++run) baseline.costs.push_back(machine.run(baseline_id, std::nullopt).cost);
  TrialObserver silent;
  TrialSet trial_set(machine, spaces(), baseline, seed, silent, [](const auto&) {});
  TrialIds ids = trial_set.enter({{leader}}, Seconds(100));
  const TrialId first = ids.at(0);
  ids.push_back(baseline_id);
  for (int round = 0; round < 40; ++round) trial_set.round(ids);
  const Minimised minimised = minimise_flags(trial_set, first, steps, 100, Seconds(800));
  return trial_set.trial(minimised.winner).configuration.options.size() - 1;
}

}  // namespace

TEST_CASE("flags that are each worth little stay if together they are worth much") {
  for (uint64_t seed = 0; seed < 10; ++seed) CHECK(options_left(1.0035, seed) >= 4);
}

TEST_CASE("flags that are worth nothing are all removed") {
  for (uint64_t seed = 0; seed < 10; ++seed) CHECK(options_left(1, seed) == 0);
}
