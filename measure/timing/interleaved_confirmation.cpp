#include "measure/timing/interleaved_confirmation.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {
namespace {

constexpr size_t most_whole_pairs = 6;
// Further pairs are run while their noise is more than this share of the gain.
constexpr double wanted_precision = 0.25;
// The turns are set for the part's gain. If the whole job gains more or less, one run ends first and the
// other goes on alone. This is how far the machine's speed may be off during that stretch.
constexpr double unpaired_noise = 0.2;

double variance_of(const Vector& values) {
  return values.size() > 1 ? std::pow(standard_error(values), 2) * static_cast<double>(values.size()) : 0;
}

// Without a part, or once interleaving has been given up, the whole pairs have to show their own noise.
Confirmation judge_alone(const Race& wholes, TrialId finalist) {
  Confirmation whole =
      judge_pairs(wholes.costs(baseline_id), wholes.costs(finalist), wholes.is_interleaved());
  whole.confirmed = whole.confirmed && wholes.rounds().size() >= fewest_long_pairs;
  return whole;
}

// Adds the verdict on the whole job to that on its `part`, which must have been interleaved too.
Confirmation judge_whole_pairs(Confirmation part, const Vector& baseline_costs,
                               const Vector& finalist_costs) {
  const Vector gains =
      Confirmation{.baseline_costs = baseline_costs, .finalist_costs = finalist_costs}.gains();
  const double gain = mean(gains);
  const double unpaired = unpaired_noise * (gain - std::log(part.speedup.estimate));
  const double variance = std::max(variance_of(part.gains()), variance_of(gains)) + unpaired * unpaired;
  const auto margin_at = [&](double confidence) {
    const double quantile = student_quantile(static_cast<double>(part.baseline_costs.size() - 1), confidence);
    return std::hypot(quantile * std::sqrt(variance / static_cast<double>(gains.size())),
                      interleaving_margin(gain));
  };
  part.whole = {baseline_costs, finalist_costs, part.speedup};
  part.speedup = {std::exp(gain), std::exp(gain - margin_at(0.95)), std::exp(gain + margin_at(0.95))};
  part.confirmed = part.confirmed && part.speedup.low > smallest_gain && gain > margin_at(0.99);
  return part;
}

}  // namespace

std::optional<Confirmation> confirm_interleaved_job(const InterleavedJob& job, TrialId finalist,
                                                    uint64_t seed) {
  // The whole pair comes first, since it verifies the output and shows which progress points the finalist
  // passes.
  Race wholes(job.run_whole, ~seed);
  const auto add_pair = [&] {
    TrialIds ids{baseline_id, finalist};
    wholes.round(ids);
    return ids.size() == 2;
  };
  if (!add_pair()) return std::nullopt;
  if (wholes.is_interleaved() && job.has_part()) {
    const std::optional<Confirmation> part = confirm_part(job.run_part, finalist, job.time, seed);
    if (!part) return std::nullopt;
    while (part->interleaved && wholes.is_interleaved()) {
      Confirmation whole = judge_whole_pairs(*part, wholes.costs(baseline_id), wholes.costs(finalist));
      const auto [estimate, low, high] = whole.speedup;
      // Further whole pairs cannot change the result of the first test.
      const bool is_settled =
          !part->confirmed ||
          (whole.confirmed && std::log(estimate / low) < wanted_precision * std::log(estimate));
      if (is_settled || wholes.rounds().size() >= most_whole_pairs ||
          !job.time.allows_whole_runs(2, !whole.confirmed))
        return whole;
      if (!add_pair()) return std::nullopt;
    }
  }
  // One pair gives no interval at all.
  while (wholes.rounds().size() < 2 ||
         (wholes.rounds().size() < most_long_pairs && job.time.allows_whole_runs(2))) {
    if (!add_pair()) return std::nullopt;
  }
  return judge_alone(wholes, finalist);
}

}  // namespace autobuild
