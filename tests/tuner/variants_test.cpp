#include "tuner/space/variants.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "measure/timing/balance.hpp"
#include "tests/tuner/simulation.hpp"

using namespace autobuild;

namespace {

ToolchainSpace space_of(const std::string& settings) {
  SpaceLimits limits;
  add_variants(parse_settings(parse_json(settings, "here"), "here"), limits);
  return {{Toolchain{Family::gcc, 12}, {"-march=native"}, {Language::c}, {}}, limits};
}

// How far the time with the shares that were found is above the least, in each of 40 noisy searches.
Vector balance_losses(const Vector& fixed, const Vector& rates, int most_runs) {
  const auto time_of = [&](const Vector& shares) {
    double longest = 0;
    for (size_t worker = 0; worker < rates.size(); ++worker)
      longest = std::max(longest, fixed[worker] + rates[worker] * shares[worker]);
    return longest;
  };
  double work = 1;
  double speed = 0;
  for (size_t worker = 0; worker < rates.size(); ++worker)
    work += fixed[worker] / rates[worker], speed += 1 / rates[worker];
  Vector losses;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    simulation::Noise noise(seed);
    const auto run = [&](const Vector& shares) { return time_of(shares) * noise.factor(); };
    const Vector equal(rates.size(), 1 / static_cast<double>(rates.size()));
    const Balance found = find_balance({{equal, run(equal)}, {equal, run(equal)}}, run).value();
    CHECK(found.runs + 3 <= most_runs);
    losses.push_back(time_of(found.shares) / (work / speed) - 1);
  }
  return losses;
}

}  // namespace

TEST_CASE("a change of one variant takes along those that a constraint ties to it") {
  const ToolchainSpace space =
      space_of(R"({"run": "./a {ranks} {threads} {mode}", "constraints": ["ranks * threads == 4"],
                                   "variants": {"ranks": [4, 2, 1], "threads": [1, 2, 4], "mode": ["a", "default"]}})");
  const Configuration first = space.apply({"gcc-12", {{"level", "O2"}}}, {"variant:mode", "\\default", ""});
  const Configuration second = space.apply(first, {"variant:threads", "2", ""});
  CHECK(values_of(second) == Values{{"mode", "default"}, {"ranks", "2"}, {"threads", "2"}});
  CHECK(space.apply(second, {"variant:ranks", std::string(left_out), ""}) == first);
  CHECK_FALSE(first.is_general());
}

TEST_CASE("a foreign platform takes its own options, and no others") {
  const ToolchainSpace space =
      space_of(R"({"run": "./a", "platforms": {"c": {}, "jvm": {"run": "java Main"}}})");
  const Configuration native{"gcc-12", {{"level", "O3"}, {"lto", "on"}}};
  const Choice collector{"jvm-collector", "serial", ""};
  CHECK(space.apply(native, collector) == native);
  const Configuration java = space.apply(space.apply(native, {"variant:platform", "jvm", ""}), collector);
  CHECK(describe(java) == "gcc-12 jvm-collector=serial {platform}=jvm");
  CHECK(values_of(java).at(jvm_options) == "-XX:+UseSerialGC");
  CHECK(describe(space.apply(java, {"variant:platform", std::string(left_out), ""})) == "gcc-12 O3");
}

TEST_CASE("ten noisy runs balance two unequal workers") {
  CHECK(median(balance_losses({0, 0}, {1, 3}, 10)) < 0.03);
  CHECK(median(balance_losses({0.05, 0.2}, {4, 1}, 10)) < 0.04);
  CHECK(median(balance_losses({0, 0}, {1, 12}, 10)) < 0.05);
}

TEST_CASE("three workers are balanced too") {
  CHECK(median(balance_losses({0, 0, 0}, {1, 2, 4}, 12)) < 0.08);
}
