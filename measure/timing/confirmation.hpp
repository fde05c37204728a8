#pragma once

// The final test of a gain. The finalist and the baseline are timed again on fresh runs, in pairs whose order
// is random. If the two are equally fast, a pair's difference is as likely to be positive as negative,
// whatever the noise does. That is all that the Wilcoxon signed-rank interval assumes.

#include "measure/timing/race.hpp"

namespace autobuild {

// With fewer pairs, a 99% signed-rank interval is unbounded.
inline constexpr int fewest_pairs = 8;
// A full input may run too long for that many. Fewer pairs are judged by Student's t, which assumes normal
// noise.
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

// What the confirmation of a long job adds. See long_confirmation.hpp.
struct WholeTimes {
  Vector baseline;  // The seconds of each whole run.
  Vector finalist;
  Speedup of_part;
};

struct Confirmation {
  bool confirmed = false;
  Speedup speedup;
  Vector baseline_costs;
  Vector finalist_costs;
  // If this is set, the pairs ran only a part of the job, and `speedup` is that of the whole job.
  std::optional<WholeTimes> whole;
  bool interleaved = false;  // Whether the runs of every pair took turns.

  bool was_timed() const { return whole || !baseline_costs.empty(); }
  // The logarithm of the finalist's speed-up in each pair.
  Vector gains() const;
};

// Estimates the speedup from pairs of runs, and decides whether it is confirmed.
Confirmation judge_pairs(const Vector& baseline_costs, const Vector& finalist_costs,
                         bool interleaved = false);

// How far a log gain from interleaved runs may be from that of undisturbed runs, however many pairs there
// are. Every turn starts with cold caches, and the gain itself changes a little with the load on the machine.
double interleaving_margin(double gain);

// How many pairs are needed to confirm a gain (as a logarithm), given the tail noise that the race saw.
int pairs_to_confirm(double gain, double noise);

// Runs `pairs` pairs, or stops after `fewest` if time is up. The results never change how many pairs are run,
// because stopping on good news would find gains in noise. Returns nothing if the finalist failed.
std::optional<Confirmation> confirm(
    const Measure& measure, TrialId finalist, int pairs, uint64_t seed,
    const std::function<bool()>& has_time = [] { return true; }, int fewest = fewest_pairs);

}  // namespace autobuild
