#include <doctest/doctest.h>

#include "planner/evaluate/platform_ranking.hpp"
#include "planner/learn/online_refit.hpp"
#include "planner/learn/sample_ranking.hpp"
#include "planner/run/chain.hpp"
#include "tests/planner/simulation.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

double share_near_best(const Plan& plan, const Times& times) {
  const std::vector<Values> inputs = plan.domain().draw(400, 99);
  const auto near = std::ranges::count_if(inputs, [&](const Values& input) {
    return times(input)[plan.tree.choose(input)] <= 1.05 * std::ranges::min(times(input));
  });
  return static_cast<double>(near) / 400;
}

// The runs until the plan has moved away from the first variant at n = 800.
int runs_to_move(Plan& plan, const Vector& slowness, int most) {
  Noise noise(5);
  const Values input{{"n", "800"}};
  std::vector<Vector> surprises(2);
  int moved = 0;
  for (int run = 1; run <= most; ++run) {
    const size_t pick = plan.tree.choose(input);
    if (pick == 1 && moved == 0) moved = run;
    const double seconds = quadratic_and_linear(input)[pick] * slowness[pick] * noise.factor();
    surprises[pick].push_back(surprise_of(plan, pick, input, seconds).value());
    adapt(plan, pick, surprises[pick]);
  }
  return moved;
}

}  // namespace

TEST_CASE("one crossover is found, and most inputs are measured near it") {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const Plan plan = plan_for(one_input, quadratic_and_linear, seed, Seconds(30));
    REQUIRE(plan.tree.leaves() == 2);
    CHECK(plan.tree.below == doctest::Approx(1000).epsilon(0.12));
    const auto near = std::ranges::count_if(plan.probes, [](const Probe& probe) {
      return std::abs(std::log(number_in(probe.input, "n") / 1000)) < 0.7;
    });
    // That is a fifth of the range.
    CHECK(5 * near >= 2 * std::ssize(plan.probes));
  }
}

TEST_CASE("a budget that holds only a few inputs still measures a large one") {
  const Times flat = [](const Values&) { return Vector{0.5, 0.5}; };
  const Plan plan = plan_for(
      R"({"run": "./a {v} {kind} {n} {m}", "variants": {"v": ["a", "b"]}, "inputs": {"kind": ["x", "y"],
          "n": {"min": 10, "max": 1e5, "scale": "log"}, "m": {"min": 10, "max": 1e5, "scale": "log"}}})",
      flat, 1, Seconds(14));
  CHECK(plan.probes.size() < 6);
  CHECK(std::ranges::any_of(plan.probes, [](const Probe& probe) {
    return number_in(probe.input, "n") * number_in(probe.input, "m") > 1e9;
  }));
  CHECK(usual_most_inputs(plan.domain()) == 100);
}

TEST_CASE("three regions over two inputs take at most fifty of them") {
  const Times times = [](const Values& input) {
    const double n = number_in(input, "n");
    const double m = number_in(input, "m");
    return Vector{0.002 + 1e-7 * n * m, 0.01 + 5e-8 * n * m + 2e-5 * m, 0.06 + 1e-8 * n * m + 1e-5 * n};
  };
  Vector shares;
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const Plan plan = plan_for(R"({"run": "./a {v} {n} {m}", "variants": {"v": [1, 2, 3]}, "inputs": {
      "n": {"min": 10, "max": 10000, "scale": "log"}, "m": {"min": 10, "max": 10000, "scale": "log"}}})",
                               times, seed);
    CHECK(plan.probes.size() <= 50);
    CHECK(plan.tree.variants().size() == 3);
    shares.push_back(share_near_best(plan, times));
  }
  CHECK(mean(shares) >= 0.96);
}

TEST_CASE("a variant that wins only between two others gets its region") {
  const Times times = [](const Values& input) {
    const double n = number_in(input, "n");
    return Vector{0.05, 0.05 * (0.6 + 0.3 * std::pow(std::log(n / 500), 2))};
  };
  CHECK(share_near_best(plan_for(one_input, times, 1), times) >= 0.95);
}

TEST_CASE("a variant that is slow to start is still tried on the largest inputs") {
  const Times times = [](const Values& input) {
    const double work = 4e-9 * number_in(input, "n") * number_in(input, "m");
    return Vector{0.002 + work, 0.0023 + work / 2, 0.1 + work / 50};
  };
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const Plan plan = plan_for(R"({"run": "./a {v} {n} {m}", "variants": {"v": [1, 2, 3]}, "inputs": {
      "n": {"min": 100, "max": 400000, "scale": "log"}, "m": {"min": 4, "max": 400, "scale": "log"}}})",
                               times, seed);
    CHECK(plan.tree.choose({{"n", "390000"}, {"m", "390"}}) == 2);
  }
}

TEST_CASE("a slower variant loses its inputs, and a slower machine changes nothing for long") {
  const Plan planned = plan_for(one_input, quadratic_and_linear, 1);
  Plan plan = planned;
  CHECK(runs_to_move(plan, {1, 1}, 60) == 0);
  const int runs = runs_to_move(plan, {2, 1}, 30);
  CHECK((runs > 0 && runs <= 12));
  CHECK(near_rival(plan, 1, {{"n", "800"}}) == 0);
  CHECK_FALSE(near_rival(plan, 1, {{"n", "9000"}}));
  plan = planned;
  runs_to_move(plan, {2, 2}, 40);
  CHECK(plan.tree.choose({{"n", "800"}}) == 0);
}

TEST_CASE("a chain pays for a transfer once, where one call alone would not") {
  // The device saves 40 ms on a map and loses 10 ms on a shift. A transfer takes 50 ms.
  const Times times = [](const Values& input) {
    const bool map = input.at("call") == "map";
    const bool there = input.at("place") == "device";
    return Vector{(map ? 0.06 : 0.01) + (there ? 0.05 : 0), 0.02 + (there ? 0 : 0.05)};
  };
  const Plan plan =
      plan_for(R"({"run": "./a {platform} {call} {place}", "platforms": {"cpu": {}, "opencl": {}},
    "inputs": {"call": ["map", "shift"], "place": ["host", "device"]}})",
               times, 1);
  const auto picks = [&](const std::string& calls, const std::string& end) {
    std::string digits;
    for (const ChainStep& step : plan_chain(plan, {{"place", "host"}}, split(calls), end).steps)
      digits += std::to_string(step.variant);
    return digits;
  };
  CHECK(picks("map map", "host") == "00");
  CHECK(picks("map map", "device") == "11");
  CHECK(picks("shift map map shift map map shift", "host") == "0111110");
}

TEST_CASE("platforms are ranked by the plans of like programs, and by the input's size") {
  const auto record = [](double branches, double slope) {
    const Times times = [slope](const Values& input) {
      const double work = number_in(input, "n") * 1e-4;
      return Vector{0.001 + work, 0.1 + slope * work};
    };
    return PlanRecord{"p",
                      {.values = {{"llvm.branch_share", branches}}},
                      plan_for(R"({"run": "./{platform} {n}", "platforms": {"serial": {}, "opencl": {}},
                                   "inputs": {"n": {"min": 10, "max": 100000, "scale": "log"}}})",
                               times, 1)};
  };
  const std::vector records{record(0.02, 0.1), record(0.3, 1.5)};
  const auto speedup = [&](double branches, double seconds) {
    return PlatformForecaster(records, {.values = {{"llvm.branch_share", branches}}}, {},
                              PlatformKind::native)
        .forecast(seconds)
        .at(PlatformKind::opencl)
        .speedup;
  };
  CHECK(speedup(0.04, 3) > 3);
  CHECK(speedup(0.04, 0.02) < 0.5);
  CHECK(speedup(0.28, 3) < 1);
}

TEST_CASE(
    "two close formats are timed again on a sample that overflows the whole's caches, and no others are") {
  std::vector<std::pair<double, std::vector<size_t>>> asked;
  const auto rank = [&](double second, double nonzeros) {
    asked.clear();
    const auto measure = [&](double fraction, const std::vector<size_t>& variants) {
      asked.emplace_back(fraction, variants);
      // The padding of format 1 shows only beyond the cache.
      const Vector costs{3, fraction * nonzeros > 1e6 ? 1.5 : 1, second};
      Probe probe;
      for (const size_t variant : variants) probe.timings[variant] = {costs[variant], costs[variant]};
      return probe;
    };
    return rank_on_samples(measure, {0, 1, 2}, 0.05, nonzeros, {.l3_bytes = 12000000}).best_first();
  };
  CHECK(rank(1.1, 1e7) == std::vector<size_t>{2, 1, 0});
  CHECK(asked.back() == std::pair(0.125, std::vector<size_t>{1, 2}));
  CHECK(rank(1.1, 1e5).front() == 1);
  CHECK(asked.back().first == 0.1);
  CHECK(rank(2, 1e7).front() == 1);
  CHECK(asked.size() == 1);
}
