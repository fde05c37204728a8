#include <doctest/doctest.h>

#include "measure/timing/budget.hpp"
#include "support/error.hpp"
#include "tests/tuner/simulation.hpp"
#include "tuner/search/suspects.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

double rewards_gcc_with_lto(const Configuration& each) {
  return (each.family() == Family::gcc ? 1.1 : 0.9) * (each.has("lto") ? 1.2 : 1) *
         (each.has("pgo") ? 0.9 : 1);
}

}  // namespace

TEST_CASE("equal candidates almost never give a gain") {
  int gains = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    gains += SimulatedExecutor([](const Configuration&) { return 1.0; }, Seconds(120), seed)
                     .tune()
                     .confirmation.confirmed
                 ? 1
                 : 0;
  }
  CHECK(gains <= 1);
}

TEST_CASE("a gain of 5% is found in 150 pairs, and the interval holds the truth") {
  int found = 0;
  int covered = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Confirmation confirmation = confirm_known(1.05, 150, seed);
    found += confirmation.confirmed ? 1 : 0;
    covered += confirmation.speedup.low < 1.05 && confirmation.speedup.high > 1.05 ? 1 : 0;
  }
  CHECK(found >= 90);
  CHECK(covered >= 90);
}

TEST_CASE("a gain must clear 1.01, however steady it is") {
  const auto confirmed = [](double speedup) {
    return confirm([&](TrialId id) { return id == baseline_id ? speedup : 1; }, 1, 30, 1)->confirmed;
  };
  CHECK_FALSE(confirmed(1.009));
  CHECK(confirmed(1.011));
}

TEST_CASE("the best of the space is found, and its claim is not flattered") {
  Vector errors;
  Vector drifts;
  int best = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SimulatedExecutor machine(rewards_gcc_with_lto, Seconds(120), seed);
    const Verdict verdict = machine.tune();
    const double truth = rewards_gcc_with_lto(machine.built.at(verdict.finalist.value()));
    best += verdict.confirmation.confirmed && truth > 1.3 ? 1 : 0;
    errors.push_back(std::log(verdict.confirmation.speedup.estimate / truth));
    drifts.push_back(std::log(machine.trials.at(*verdict.finalist - 1).speedup.value() / truth));
  }
  CHECK(best >= 80);
  CHECK(std::abs(mean(errors)) < 0.01);
  // The search's own estimate may be flattered, but luck must not pile up from leader to leader.
  CHECK(mean(drifts) < 0.05);
}

TEST_CASE("a tight budget buys six trials and a confirmation, and is kept") {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    SimulatedExecutor machine(rewards_gcc_with_lto, Seconds(30), seed);
    const Verdict verdict = machine.tune();
    CHECK(machine.trials.size() >= 6);
    CHECK(machine.time_left() > Seconds(-3));
    if (verdict.finalist) CHECK(verdict.confirmation.baseline_costs.size() >= fewest_pairs);
  }
}

TEST_CASE("a long budget ends early, and a cap on trials holds") {
  SimulatedExecutor machine(rewards_gcc_with_lto, Seconds(36000), 1);
  machine.tune();
  CHECK(machine.trials.size() < 200);
  SimulatedExecutor capped(rewards_gcc_with_lto, Seconds(600), 1);
  capped.tune(3);
  CHECK(capped.trials.size() == 3);
}

TEST_CASE("a candidate is not written off because the machine has slowed since the baseline's first runs") {
  struct Slowing : SimulatedExecutor {
    using SimulatedExecutor::SimulatedExecutor;
    double slowness() const override { return built.empty() ? 1 : 2; }
  };
  CHECK(Slowing([](const Configuration&) { return 1.2; }, Seconds(300), 1).tune(6).confirmation.confirmed);
}

TEST_CASE("failures steer the search away, and never end it") {
  SimulatedExecutor machine(
      [](const Configuration& each) { return each.family() == Family::clang ? 0 : 1.3; }, Seconds(600), 1);
  CHECK(machine.tune(12).confirmation.confirmed);
  CHECK(std::ranges::count(machine.trials, TrialStatus::wrong_output, &Trial::status) <= 4);
}

TEST_CASE("the strongest recipes open the search, then the network's pick, and no recipe is left out") {
  Search search(spaces(), {outlines()}, {}, 1);
  std::vector<Observation> seen;
  while (seen.size() < 26) {
    const Configuration next =
        search.propose(seen, {.cost = [](const auto&) { return Seconds(1); }}).at(0).configuration;
    seen.push_back({next, 0, 0.05, {}});
  }
  CHECK(describe(seen[0].configuration) == "clang-19 O3 target=host lto pgo");
  CHECK(describe(seen[1].configuration) == "gcc-12 O3 target=host lto pgo");
  CHECK(seen[2].configuration == outlines()[0].configuration);
  for (const Pick& pick : outlines()) {
    if (is_standard_recipe(pick.configuration))
      CHECK(std::ranges::count(seen, pick.configuration, &Observation::configuration) == 1);
  }
}

TEST_CASE("a failure blames nothing that a smaller failure explains") {
  const Options recipe{{"lto", "on"}, {"target", "host"}};
  const Suspects suspects({{{"gcc-12", {}}, 0}, {{"gcc-12", recipe}}, {{"gcc-12", {{"target", "host"}}}}});
  CHECK(suspects.chance_of_working({"gcc-12", {{"lto", "on"}}}) == 1);
  CHECK_FALSE(suspects.may_work({"gcc-12", recipe}));
}

TEST_CASE("a winner has a worth for each flag, though no trial was left to measure it") {
  SimulatedExecutor machine(rewards_gcc_with_lto, Seconds(600), 1);
  const Verdict verdict = machine.tune(6);
  const auto lto = std::ranges::find(verdict.contributions, Choice{"lto", "on", ""}, &Contribution::choice);
  REQUIRE(lto != verdict.contributions.end());
  CHECK_FALSE(lto->measured);
  CHECK(lto->factor > 1);
}

TEST_CASE("estimated worths together never exceed the confirmed gain") {
  // Each option is worthless without the other, so leaving out either one loses the whole gain.
  const auto rewards_both = [](const Configuration& each) {
    return each.has("lto") && each.has("pgo") ? 1.5 : 1.0;
  };
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    const Verdict verdict = SimulatedExecutor(rewards_both, Seconds(600), seed).tune(6);
    REQUIRE(verdict.confirmation.confirmed);
    double together = 1;
    for (const Contribution& each : verdict.contributions) together *= std::max(each.factor, 1.0);
    CHECK(together <= verdict.confirmation.speedup.estimate + 1e-9);
  }
}

TEST_CASE("of two that promise the same, the quicker to build goes first") {
  for (const Family quick : {Family::gcc, Family::clang}) {
    Search search(spaces(), {outlines()}, {}, 1);
    std::vector<Observation> seen;
    seen.reserve(4);
    for (size_t index = 0; index < 4; ++index)
      seen.push_back(
          {search.propose(seen, {.cost = [](const auto&) { return Seconds(1); }}).at(0).configuration,
           0,
           0.05,
           {}});
    const auto cost = [&](const Configuration& each) { return Seconds(each.family() == quick ? 1 : 20); };
    CHECK(search.propose(seen, {.cost = cost}).at(0).configuration.family() == quick);
  }
}

TEST_CASE("refinements that help are found and combined, and the winner keeps only those") {
  const auto truth = [](const Configuration& each) {
    return (each.has("target") ? 1.3 : 1) * (each.has("heap", "huge") ? 1.2 : 1) *
           (each.has("if-convert", "less") ? 1.15 : 1) * (each.has("vectorise") ? 0.6 : 1);
  };
  int found = 0;
  Vector sizes;
  Vector contributions;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SimulatedExecutor machine(truth, Seconds(400), seed);
    const Verdict verdict = machine.tune();
    const Configuration& winner = machine.built.at(verdict.finalist.value());
    found += truth(winner) > 1.7 ? 1 : 0;
    sizes.push_back(static_cast<double>(winner.options.size()));
    REQUIRE_FALSE(verdict.contributions.empty());
    const auto target =
        std::ranges::find(verdict.contributions, Choice{"target", "host", ""}, &Contribution::choice);
    REQUIRE(target != verdict.contributions.end());
    contributions.push_back(target->factor);
  }
  CHECK(median(contributions) == doctest::Approx(1.3).epsilon(0.03));
  CHECK(found >= 8);
  CHECK(median(sizes) <= 6);
}

TEST_CASE("a run that has lost is stopped, and is no failure") {
  SimulatedExecutor machine(
      [](const Configuration& each) { return each.family() == Family::clang ? 0.1 : 1.2; }, Seconds(100), 1);
  CHECK(machine.tune(6).confirmation.confirmed);
  for (const Trial& trial : machine.trials)
    CHECK(trial.slower_than.has_value() == (trial.configuration.family() == Family::clang));
}

TEST_CASE("speed estimates see through a machine that slows down, and through an outlier") {
  std::vector<Round> rounds;
  SpeedEstimates estimates;
  for (int round = 0; round < 20; ++round) {
    const double slowness = round < 10 ? 0 : 0.5;
    // TrialId 2 never meets the baseline.
    rounds.push_back({{1, slowness - 0.1},
                      {round < 10 ? 0 : 2, slowness + (round < 10 ? 0 : -0.3) + (round == 15 ? 0.8 : 0)}});
    estimates.update(rounds, 0.02);
  }
  CHECK(estimates.gain(1) == doctest::Approx(0.1).epsilon(0.015));
  CHECK(estimates.gain(2) == doctest::Approx(0.3).epsilon(0.03));
}

TEST_CASE("a clear loser leaves the race early, and rounds are shuffled") {
  std::vector<TrialId> order;
  Noise noise(1);
  Race race([&](TrialId id) { return order.push_back(id), noise.factor() * (id == 2 ? 3 : 1); }, 1);
  const TrialIds left = race.run_while({0, 1, 2}, [](const TrialIds&, int rounds) { return rounds < 5; });
  CHECK(std::ranges::count(left, 2) == 0);
  CHECK(std::ranges::count(order, 2) == 2);
  CHECK(TrialIds(order.begin(), order.begin() + 6) != TrialIds{0, 1, 2, 0, 1, 2});
}

TEST_CASE("the budget that a refusal suggests is enough") {
  for (const double run : {0.5, 7.0, 600.0}) {
    const Costs costs{Seconds(3), Seconds(20), Seconds(run)};
    std::string message;
    try {
      Budget(Seconds(10)).require_enough(costs, 3);
    } catch (const UsageError& error) {
      message = error.what();
    }
    const Seconds suggested = parse_duration(split(message.substr(message.find("--budget")))[1]).value();
    CHECK(std::fmod(suggested.count(), suggested > Seconds(120) ? 60 : 5) == 0);
    CHECK_NOTHROW(Budget(suggested - costs.configure - costs.build - costs.run).require_enough(costs, 9));
  }
}

TEST_CASE("a finalist that fails the project's tests gives way to the best trial that passes") {
  struct WithTests : SimulatedExecutor {
    using SimulatedExecutor::SimulatedExecutor;
    std::string test(TrialId id) override {
      return built.at(id).has("lto") ? std::string(failed_tests_reason) : "";
    }
    Seconds test_estimate() const override { return Seconds(5); }
  };
  int confirmed = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    WithTests machine([](const Configuration& each) { return each.has("lto") ? 1.6 : 1.3; }, Seconds(200),
                      seed);
    const Verdict verdict = machine.tune();
    if (!verdict.confirmation.confirmed) continue;
    ++confirmed;
    CHECK_FALSE(machine.built.at(*verdict.finalist).has("lto"));
  }
  CHECK(confirmed >= 9);
}

namespace {

// A job of three seconds, of which trials run a part. Only a whole run can show a wrong result.
struct RunsPart : SimulatedExecutor {
  using SimulatedExecutor::SimulatedExecutor;
  Outcome estimate(TrialId id, std::optional<double> lost_at) override {
    return SimulatedExecutor::run(id, lost_at);
  }
  Outcome run(TrialId id, std::optional<double> lost_at) override {
    spend(Seconds(2.5));
    if (id == baseline_id) return estimate(id, lost_at);
    run_whole.insert(id);
    return ends_wrongly(built.at(id)) ? Outcome{.status = TrialStatus::wrong_output} : estimate(id, lost_at);
  }
  std::optional<WholeRunCosts> whole_run_costs() const override {
    return WholeRunCosts{.run = Seconds(3), .suits_trials = true};
  }

  Filter ends_wrongly = [](const Configuration&) { return false; };
  std::set<TrialId> run_whole;
};

double rewards_target_and_lto(const Configuration& each) {
  return (each.has("target") ? 1.3 : 1) * (each.has("lto") ? 1.2 : 1);
}

}  // namespace

TEST_CASE(
    "a target that changes only the final results is left early, and the gain without it is confirmed") {
  int confirmed = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    RunsPart machine(rewards_target_and_lto, Seconds(400), seed);
    machine.ends_wrongly = [](const Configuration& each) { return each.has("target"); };
    confirmed += machine.tune(20).confirmation.confirmed ? 1 : 0;
    CHECK(std::ranges::none_of(machine.trials, [](const Trial& trial) {
      return trial.status == TrialStatus::ok && trial.configuration.has("target");
    }));
  }
  CHECK(confirmed >= 9);
}

TEST_CASE("if the first whole runs pass, the other trials run only the part") {
  RunsPart machine(rewards_target_and_lto, Seconds(400), 1);
  REQUIRE(machine.tune().confirmation.confirmed);
  CHECK(machine.trials.size() > 30);
  CHECK(machine.run_whole.size() <= 3);
}

namespace {

// A project whose whole build takes a minute, and whose hot sources take a second.
struct SlowToBuild : SimulatedExecutor {
  using SimulatedExecutor::SimulatedExecutor;
  std::map<TrialId, BuildOutcome> build(const Entries& entries, Seconds limit) override {
    std::map<TrialId, BuildOutcome> outcomes = SimulatedExecutor::build(entries, limit);
    for (auto& [id, outcome] : outcomes) {
      if (!required.contains(id)) continue;
      whole.insert(id);
      spend(whole_build_estimate(built.at(id)));
      if (rejects_clang && built.at(id).family() == Family::clang)
        outcome.failure = "a cold file does not compile";
    }
    return outcomes;
  }
  void require_whole_build(TrialId id) override { required.insert(id); }
  bool is_whole(TrialId id) const override { return id == baseline_id || whole.contains(id); }
  Seconds whole_build_estimate(const Configuration& configuration) const override {
    return configuration.has("lto") ? with_lto : Seconds(60);
  }

  Seconds with_lto{60};
  std::set<TrialId> required;
  std::set<TrialId> whole;
  bool rejects_clang = false;
};

double rewards_clang_most(const Configuration& configuration) {
  return configuration.family() == Family::clang ? 1.6 : 1.3;
}

}  // namespace

TEST_CASE("only the finalist is built whole, and the budget keeps time for that") {
  SlowToBuild executor(rewards_clang_most, Seconds(130), 1);
  const Verdict verdict = executor.tune();
  REQUIRE(verdict.confirmation.confirmed);
  CHECK(executor.whole == std::set{*verdict.finalist});
  CHECK(executor.trials.size() >= 12);
  CHECK(executor.time_left() > Seconds(0));
}

TEST_CASE("a finalist whose whole build fails gives way to the runner-up") {
  SlowToBuild executor(rewards_clang_most, Seconds(600), 1);
  executor.rejects_clang = true;
  const Verdict verdict = executor.tune(12);
  REQUIRE(verdict.confirmation.confirmed);
  CHECK(executor.built.at(*verdict.finalist).family() == Family::gcc);
}

TEST_CASE("no trial is spent on a configuration that could not be built whole in time") {
  SlowToBuild executor(rewards_gcc_with_lto, Seconds(130), 1);
  executor.with_lto = Seconds(200);
  executor.tune();
  CHECK(is_standard_recipe(executor.trials.at(1).configuration));
  CHECK(executor.trials.size() >= 8);
  CHECK(std::ranges::none_of(executor.trials,
                             [](const Trial& trial) { return trial.configuration.has("lto"); }));
}

TEST_CASE("the lock's configuration is judged only by a whole build") {
  struct FailsWhenMixed : SlowToBuild {
    using SlowToBuild::SlowToBuild;
    Outcome run(TrialId id, std::optional<double> lost_at) override {
      return is_whole(id) ? SlowToBuild::run(id, lost_at) : Outcome{.status = TrialStatus::crashed};
    }
  };
  FailsWhenMixed executor(rewards_clang_most, Seconds(300), 1);
  executor.locked = outlines().front().configuration;
  CHECK(executor.tune(3).finalist == 1);
  CHECK(executor.trials.front().status == TrialStatus::ok);
}

TEST_CASE("a refinement from which the network expects much is among the first that the search tries") {
  const Choice favoured{"align-jumps", "32", ""};
  for (const double expected : {0.8, -0.8}) {
    Search search(spaces(),
                  {outlines(), {{{"gcc-12", favoured}, expected}, {{"clang-19", favoured}, expected}}}, {},
                  1);
    std::vector<Observation> seen;
    while (seen.size() < 8)
      seen.push_back(
          {search.propose(seen, {.cost = [](const auto&) { return Seconds(1); }}).at(0).configuration,
           0,
           0.02,
           {}});
    const auto has_it = [&](const Observation& each) {
      return each.configuration.has(favoured.option, favoured.value);
    };
    CHECK(std::ranges::any_of(seen, has_it) == (expected > 0));
  }
}
