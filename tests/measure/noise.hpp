#pragma once

// Timing noise like that of a shared two-core virtual machine, and confirmations that are simulated with it.

#include <cmath>

#include "measure/timing/regression_test.hpp"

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

// One confirmation of a finalist whose real speed-up is known.
inline Confirmation confirm_known(double speedup, int pairs, uint64_t seed) {
  Noise noise(seed);
  return *confirm([&](TrialId id) { return noise.factor() / (id == baseline_id ? 1 : speedup); }, 1, pairs,
                  ~seed);
}

// Whether `check` finds the gain gone, with time for so many pairs.
inline bool fails_check(double speedup, const Speedup& locked, int pairs, uint64_t seed) {
  Noise noise(seed);
  int runs = 0;
  const auto measure = [&](TrialId id) { return ++runs, noise.factor() / (id == baseline_id ? 1 : speedup); };
  return gain_is_gone(
      *retest_gain(measure, 1, locked, ~seed, [&](int more) { return runs / 2 + more <= pairs; }), locked);
}

}  // namespace autobuild::simulation
