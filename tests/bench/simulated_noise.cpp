// How often the real race and confirmation are wrong, on a simulated machine where the truth is known.

#include <fmt/core.h>

#include "tests/measure/long_job_noise.hpp"
#include "tests/tuner/simulation.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

constexpr uint64_t repeats = 1000;

void describe_noise() {
  Noise noise(1);
  Vector ratios;
  for (int pair = 0; pair < 100000; ++pair)
    ratios.push_back(std::exp(std::abs(std::log(noise.factor() / noise.factor()))));
  fmt::print(
      "noise: two runs differ by {:.1f}% in the median, by over 20% in {:.1f}% of pairs, and by {:.1f}x at "
      "worst\n",
      100 * (median(ratios) - 1),
      static_cast<double>(std::ranges::count_if(ratios, [](double ratio) { return ratio > 1.2; })) / 1000,
      std::ranges::max(ratios));
}

void describe_checks() {
  for (const int pairs : {32, 64, most_pairs}) {
    const auto failures = [&](double truth, const Speedup& locked) {
      int failed = 0;
      for (uint64_t seed = 0; seed < repeats; ++seed)
        failed += fails_check(truth, locked, pairs, seed) ? 1 : 0;
      return failed;
    };
    const Speedup tenth{1.1, 1.07, 1.13};
    fmt::print(
        "of {} checks with time for {} pairs, these failed: {} with a gain of 10% intact, {} with one of 3% "
        "intact, {} with one of 10% gone\n",
        repeats, pairs, failures(1.1, tenth), failures(1.03, {1.03, 1.015, 1.045}), failures(1, tenth));
  }
}

void describe_long_jobs(bool interleaved) {
  for (LongTuning tuning : std::vector<LongTuning>{{},
                                                   {.passes_points = false},
                                                   {.part_speedup = 1.3},
                                                   {.part_speedup = 1.1},
                                                   {1.05, 1.05},
                                                   {1.1, 1.1},
                                                   {1.1, 1.1, 4, 250},
                                                   {1.2, 1.2},
                                                   {1.3, 1.3},
                                                   {1.3, 1.8}}) {
    tuning.interleaved = interleaved;
    const auto [confirmed, covered] = tally_long(tuning, repeats);
    fmt::print(
        "a 40 s job at {}x, its part at {}x, {}, {} s to confirm{}: {} gains in {}; the interval held the "
        "truth {} times\n",
        tuning.speedup, tuning.part_speedup, interleaved ? "interleaved" : "not interleaved", tuning.seconds,
        tuning.passes_points ? "" : ", no points", confirmed, repeats, covered);
  }
}

}  // namespace

// With an argument, it simulates only the long jobs.
int main(int argc, char** /*argv*/) {
  for (const bool interleaved : {true, false}) describe_long_jobs(interleaved);
  if (argc > 1) return 0;
  describe_noise();
  describe_checks();
  for (const int budget : {35, 120}) {
    int gains = 0;
    int finalists = 0;
    for (uint64_t seed = 0; seed < repeats; ++seed) {
      const Verdict verdict =
          SimulatedExecutor([](const Configuration&) { return 1.0; }, Seconds(budget), seed).tune();
      gains += verdict.confirmation.confirmed ? 1 : 0;
      finalists += verdict.finalist ? 1 : 0;
    }
    fmt::print("equal candidates, budget {}s: {} false gains in {} tunings, of which {} had a finalist\n",
               budget, gains, repeats, finalists);
  }
  int found = 0;
  int covered = 0;
  for (uint64_t seed = 0; seed < repeats; ++seed) {
    const Confirmation confirmation = confirm_known(1.05, 150, seed);
    found += confirmation.confirmed ? 1 : 0;
    covered += confirmation.speedup.low < 1.05 && confirmation.speedup.high > 1.05 ? 1 : 0;
  }
  fmt::print("true gain of 5%, 150 pairs: found {} times in {}; the 95% interval held it {} times\n", found,
             repeats, covered);
}
