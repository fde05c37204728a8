#include "measure/timing/drift.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

using namespace autobuild;

namespace {

constexpr int trial_ids = 30;
constexpr int rounds = 4;

double true_cost(TrialId id) { return 0.03 * id; }

// Each run keeps `memory` of the slowness of the one before.
std::vector<TimedRun> simulate(double memory, double noise, std::mt19937_64& random) {
  std::normal_distribution<double> shock;
  TrialIds order(trial_ids);
  std::iota(order.begin(), order.end(), 0);
  std::vector<TimedRun> runs;
  double slowness = 0;
  for (int round = 0; round < rounds; ++round) {
    std::ranges::shuffle(order, random);
    for (const TrialId id : order) {
      slowness = memory * slowness + noise * std::sqrt(1 - memory * memory) * shock(random);
      runs.push_back({id, true_cost(id) + slowness});
    }
  }
  return runs;
}

double squared_error(const std::map<TrialId, double>& costs) {
  Vector errors;
  for (const auto& [id, cost] : costs) errors.push_back(cost - true_cost(id));
  const double shift = mean(errors);
  for (double& error : errors) error = std::pow(error - shift, 2);
  return mean(errors);
}

// The error with the drift taken off, over the error without.
double error_ratio(double memory, uint64_t seed) {
  std::mt19937_64 random(seed);
  double corrected = 0;
  double plain = 0;
  for (int panel = 0; panel < 50; ++panel) {
    const std::vector<TimedRun> runs = simulate(memory, 0.1, random);
    std::map<TrialId, Vector> samples;
    for (const TimedRun& run : runs) samples[run.id].push_back(run.log_cost);
    std::map<TrialId, double> costs;
    for (const auto& [id, sample] : samples) costs[id] = hodges_lehmann(sample);
    plain += squared_error(costs);
    corrected += squared_error(costs_without_drift(runs));
  }
  return std::sqrt(corrected / plain);
}

}  // namespace

TEST_CASE("a machine's drift is taken off, and noise without drift is made no worse") {
  for (const uint64_t seed : {1, 2, 3}) {
    CHECK(error_ratio(0.8, seed) < 0.7);
    CHECK(error_ratio(0, seed) < 1.03);
  }
}

TEST_CASE("costs without noise come back as they are") {
  for (const uint64_t seed : {1, 2, 3}) {
    std::mt19937_64 random(seed);
    for (const auto& [id, cost] : costs_without_drift(simulate(0, 0, random)))
      CHECK(cost == doctest::Approx(true_cost(id)));
  }
  CHECK(costs_without_drift({}).empty());
  CHECK(costs_without_drift(std::vector<TimedRun>{{3, 0.5}}) == std::map<TrialId, double>{{3, 0.5}});
}
