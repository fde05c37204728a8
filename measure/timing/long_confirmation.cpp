#include "measure/timing/long_confirmation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace autobuild {
namespace {

using WholeRuns = std::vector<WholeRun>;

constexpr size_t most_whole_runs = 10;
// Even on a quiet machine, whole runs of one binary differ by about this much.
constexpr double least_run_noise = 0.003;
// Further whole runs are made while the interval reaches further than this from the estimate.
constexpr double wanted_margin = 1.025;

// The logarithms of one figure in the whole runs of the two builds.
class RunFigure {
 public:
  template <class Get>
  RunFigure(const WholeRuns& baseline, const WholeRuns& finalist, const Get& get) {
    for (const WholeRun& run : baseline) before_.push_back(std::log(get(run)));
    for (const WholeRun& run : finalist) after_.push_back(std::log(get(run)));
  }
  double gain() const { return mean(before_) - mean(after_); }
  // The pooled variance of one run.
  double variance() const {
    double squares = 0;
    double freedom = 0;
    for (const Vector* values : {&before_, &after_}) {
      for (const double value : *values) squares += std::pow(value - mean(*values), 2);
      freedom += std::max(static_cast<double>(values->size()) - 1, 0.0);
    }
    return squares / freedom;
  }

 private:
  Vector before_;
  Vector after_;
};

Vector seconds_of(const WholeRuns& runs) {
  Vector seconds;
  for (const WholeRun& run : runs) seconds.push_back(run.seconds);
  return seconds;
}

// The variance of a whole run's time. A few totals may agree by chance, so the quarters of the runs count
// too.
double variance_of_totals(const RunFigure& totals, const WholeRuns& baseline, const WholeRuns& finalist) {
  const auto quarter = std::ssize(baseline.front().intervals) / 4;
  Vector variances;
  for (int index = 0; index < 4; ++index) {
    variances.push_back(RunFigure(baseline, finalist, [&](const WholeRun& run) {
                          const auto first = run.intervals.begin() + index * quarter;
                          return std::reduce(first, first + quarter);
                        }).variance());
  }
  return (totals.variance() + mean(variances)) / 2 + least_run_noise * least_run_noise;
}

// The variance of a run's time over that of its part. Each interval shows how far off a part can be.
double variance_of_shapes(const RunFigure& shapes, const WholeRuns& baseline, const WholeRuns& finalist) {
  Vector variances;
  for (size_t index = 0; index < baseline.front().intervals.size(); ++index) {
    variances.push_back(RunFigure(baseline, finalist, [&](const WholeRun& run) {
                          return run.seconds / run.intervals[index];
                        }).variance());
  }
  return (shapes.variance() + 2 * mean(variances)) / 3 + least_run_noise * least_run_noise;
}

std::optional<Confirmation> confirm_by_whole_pairs(const LongJob& job, TrialId finalist, uint64_t seed) {
  const auto measure = [&](TrialId id) {
    const std::optional<WholeRun> run = job.run_whole(id);
    return run ? std::optional(run->seconds) : std::nullopt;
  };
  return confirm(
      measure, finalist, most_long_pairs, seed, [&] { return job.time.allows_whole_runs(2); },
      fewest_long_pairs);
}

bool has_intervals(const WholeRun& run) { return !run.intervals.empty(); }

}  // namespace

Confirmation judge_whole_runs(Confirmation part, const WholeRuns& baseline, const WholeRuns& finalist) {
  const bool is_anchored = std::ranges::all_of(finalist, has_intervals);
  const double per_run = 1 / static_cast<double>(baseline.size()) + 1 / static_cast<double>(finalist.size());
  const RunFigure totals(baseline, finalist, [](const WholeRun& run) { return run.seconds; });
  double weight = 1 / (per_run * variance_of_totals(totals, baseline, is_anchored ? finalist : WholeRuns()));
  double gain = totals.gain();
  if (is_anchored) {
    const RunFigure shapes(baseline, finalist,
                           [](const WholeRun& run) { return run.seconds / run.from_part; });
    const double part_error = std::log(part.speedup.high / part.speedup.low) / (2 * 1.96);
    const double anchored_weight =
        1 / (per_run * variance_of_shapes(shapes, baseline, finalist) + part_error * part_error);
    weight += anchored_weight;
    gain = std::lerp(gain, std::log(part.speedup.estimate) + shapes.gain(), anchored_weight / weight);
  }
  // Each repeated run adds more than one degree of freedom if its intervals count too.
  const auto repeats = static_cast<double>(baseline.size() + finalist.size() - 2);
  const double freedom = is_anchored ? 1.5 * repeats + 1 : repeats;
  const double margin = student_quantile(freedom, 0.95) / std::sqrt(weight);
  part.whole = {seconds_of(baseline), seconds_of(finalist), part.speedup};
  part.speedup = {std::exp(gain), std::exp(gain - margin), std::exp(gain + margin)};
  part.confirmed = part.confirmed && part.speedup.low > smallest_gain &&
                   gain > student_quantile(freedom, 0.99) / std::sqrt(weight);
  return part;
}

std::optional<Confirmation> confirm_part(const Measure& run_part, TrialId finalist,
                                         const ConfirmationTime& time, uint64_t seed) {
  return confirm(run_part, finalist, most_part_pairs, seed,
                 [&] { return time.left() + time.overrun > 2 * time.part_cost; });
}

std::optional<Confirmation> confirm_long_job(const LongJob& job, TrialId finalist, uint64_t seed) {
  // The whole run comes first, since it verifies the output and shows which progress points the finalist
  // passes.
  const std::optional<WholeRun> first = job.run_whole(finalist);
  if (!first) return std::nullopt;
  const bool has_part = has_intervals(*first) || job.has_stand_in();
  if (!has_part && job.time.allows_whole_runs(1.8 * fewest_long_pairs))
    return confirm_by_whole_pairs(job, finalist, seed);
  WholeRuns before = job.earlier_runs();
  WholeRuns after{*first};
  std::erase_if(before, std::not_fn(has_intervals));
  const auto add_whole_run = [&] {
    const bool of_baseline = before.size() <= after.size();
    const std::optional<WholeRun> run = job.run_whole(of_baseline ? baseline_id : finalist);
    if (!run || (of_baseline && !has_intervals(*run))) return false;
    (of_baseline ? before : after).push_back(*run);
    return true;
  };
  while (before.size() + after.size() < fewest_whole_runs) {
    if (!add_whole_run()) return std::nullopt;
  }
  // Without the first test the whole runs still give an interval, but nothing is confirmed.
  const std::optional<Confirmation> part =
      has_part ? confirm_part(job.run_part, finalist, job.time, seed) : Confirmation();
  if (!part) return std::nullopt;
  for (;;) {
    Confirmation whole = judge_whole_runs(*part, before, after);
    const auto [estimate, low, high] = whole.speedup;
    // Only the first test guards against noise, and further whole runs cannot change its result.
    const bool is_settled = whole.confirmed == part->confirmed && estimate / low < wanted_margin;
    if (is_settled || before.size() + after.size() >= most_whole_runs ||
        !job.time.allows_whole_runs(1, part->confirmed && !whole.confirmed))
      return whole;
    if (!add_whole_run()) return std::nullopt;
  }
}

}  // namespace autobuild
