#pragma once

// The finalist and the baseline are timed again in pairs, each in a random order. If the two are equal,
// a pair's difference is as likely to have either sign, whatever the noise does. That is all that the
// signed-rank interval assumes.

#include "tuner/measurement/race.hpp"

namespace autobuild {

// With fewer, a 99% interval has no ends.
inline constexpr int fewest_pairs = 8;
// A full input may be too long for those. Fewer are judged by Student's t, which takes the noise to be
// normal.
inline constexpr int fewest_long_pairs = 3;
inline constexpr int most_long_pairs = 12;
inline constexpr int most_pairs = 200;
// A gain is claimed only if the whole 99% interval is above this.
inline constexpr double smallest_gain = 1.01;

struct Speedup {
  double estimate = 1;
  double low = 1;  // the 95% interval
  double high = 1;
};

struct Confirmation {
  bool confirmed = false;
  Speedup speedup;
  Sample baseline_costs;
  Sample finalist_costs;

  // The logarithm of the finalist's speed-up in each pair.
  Sample gains() const;
};

// What these pairs of runs show.
Confirmation judge_pairs(const Sample& baseline_costs, const Sample& finalist_costs);

// How many pairs will tell, for a gain (a logarithm) and the wild noise that the race saw.
int pairs_to_confirm(double gain, double noise);

// Runs `pairs` pairs, or stops after `fewest` once time is up. What the runs show never changes
// how many there are: stopping on good news would find gains in noise. Nothing if the finalist failed.
std::optional<Confirmation> confirm(
    const Measure& measure, Entrant finalist, int pairs, uint64_t seed,
    const std::function<bool()>& has_time = [] { return true; }, int fewest = fewest_pairs);

}  // namespace autobuild
