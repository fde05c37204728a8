#include "measure/run/interleaver.hpp"

#include <doctest/doctest.h>

#include "measure/timing/speed_estimates.hpp"

using namespace autobuild;

TEST_CASE("only a run that never waits can be paused without hiding some of its time") {
  const auto cores = [](double cpu_seconds, int usable) {
    return steadily_busy_cores({.time = Seconds(10), .usage = {.user = Seconds(cpu_seconds)}}, usable);
  };
  CHECK(cores(9.8, 64) == 1);
  CHECK(cores(7, 64) == 0);
  CHECK(cores(39, 4) == 4);
  CHECK(cores(25, 4) == 0);
}

TEST_CASE("a turn grows with the data that the caches have to take in again") {
  CHECK(slice_for(1e6, 32e6).count() == doctest::Approx(0.013));
  CHECK(slice_for(5e9, 32e6).count() == doctest::Approx(0.044));
  CHECK(slice_for(5e9, 0).count() == doctest::Approx(0.06));
}

TEST_CASE("interleaved rounds give precise gains, however much the machine's speed changes between them") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    std::normal_distribution<double> normal;
    const auto run_together = [&](const TrialIds& ids) {
      const double slowness = 0.3 * normal(random);
      std::vector<Cost> costs;
      costs.reserve(ids.size());
      for (const TrialId id : ids)
        costs.emplace_back(std::exp(slowness - 0.03 * id + 0.004 * normal(random)));
      return costs;
    };
    Race race({[](TrialId) { return Cost(); }, run_together}, seed);
    SpeedEstimates estimates;
    race.remember(baseline_id, 1);
    for (TrialId newest = 1; newest <= 4; ++newest) {
      for (int round = 0; round < 4; ++round) {
        TrialIds ids{newest - 1, newest};
        race.round(ids);
        estimates.update(race.rounds(), race.noise().value_or(0.02), race.is_interleaved());
      }
    }
    CHECK(race.noise().value() < 0.015);
    CHECK(std::abs(estimates.gain(4) - 0.12) < 0.02);
  }
}
