#include "measure/timing/regression_test.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {
namespace {

constexpr int first_batch = 16;
// Each side of this interval is wrong once in 500 times, and it is looked at five times at most.
constexpr double confidence = 0.996;
// A gain this large is worth keeping, however much larger it once was.
constexpr double ample_gain = 1.07;

// A log gain that is clearly less than the lock claims. Two builds of one program can differ steadily by
// smallest_gain.
double least_to_expect(const Speedup& locked) {
  return std::min(
      {0.7 * std::log(locked.estimate), std::log(locked.low / smallest_gain), std::log(ample_gain)});
}

}  // namespace

bool gain_is_gone(const Confirmation& now, const Speedup& locked) {
  // A long job is looked at only once, so its reported interval is strict enough.
  if (now.whole) return !now.confirmed && std::log(now.speedup.high) < least_to_expect(locked);
  return !now.confirmed && !now.baseline_costs.empty() &&
         signed_rank_interval(now.gains(), confidence).high < least_to_expect(locked);
}

std::optional<Confirmation> retest_gain(const Measure& measure, TrialId locked_build, const Speedup& locked,
                                        uint64_t seed, const std::function<bool(int pairs)>& has_time_for) {
  Vector baseline;
  Vector candidate;
  for (;;) {
    const auto done = static_cast<int>(baseline.size());
    const std::optional<Confirmation> batch =
        confirm(measure, locked_build, std::min(std::max(done, first_batch), most_pairs - done), seed + done,
                [&] { return has_time_for(1); });
    if (!batch) return std::nullopt;
    std::ranges::copy(batch->baseline_costs, std::back_inserter(baseline));
    std::ranges::copy(batch->finalist_costs, std::back_inserter(candidate));
    Confirmation all = judge_pairs(baseline, candidate, batch->interleaved);
    if (all.confirmed || gain_is_gone(all, locked) || std::ssize(baseline) >= most_pairs ||
        !has_time_for(fewest_pairs))
      return all;
  }
}

}  // namespace autobuild
