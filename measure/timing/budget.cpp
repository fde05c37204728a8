#include "measure/timing/budget.hpp"

#include <fmt/core.h>

#include <cmath>

#include "measure/timing/confirmation.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

Seconds rounded_up(Seconds time) {
  const Seconds step(time < Seconds(120) ? 5 : 60);
  return step * std::ceil(time / step);
}

// Enough for the baseline, the profiling, six trials, a short race and a confirmation, with a margin for a
// busy machine.
Seconds comfortable_budget(const Costs& costs) {
  const Seconds runs =
      costs.is_long || costs.has_whole_pairs ? 7 * costs.run + 60 * costs.part : 44 * costs.run;
  // In a project that builds for long, most trials compile only the hot files.
  const Seconds builds = std::min(10 * costs.build, 5 * costs.build + Seconds(100));
  return 1.25 * (3 * costs.configure + builds + runs + Seconds(3));
}

}  // namespace

void Budget::require_enough(const Costs& costs, int baseline_runs, const std::string& why_whole) const {
  const Seconds tools(1.5);  // The time to probe the compilers and to ask the network.
  const int whole_runs = costs.has_whole_pairs ? 2 : costs.is_long ? 1 : 0;
  const Seconds confirmation =
      whole_runs > 0 ? whole_runs * costs.run + 2 * fewest_pairs * costs.part : 2 * fewest_pairs * costs.run;
  const Seconds needed = tools + costs.configure + 1.5 * costs.build + baseline_runs * costs.run +
                         2 * costs.trial_run() + confirmation;
  if (needed <= left()) return;
  throw UsageError(fmt::format(
      "a budget of {} is too short to confirm anything: the project builds in {} and runs in {}{}{}; "
      "--budget {} would do",
      format_duration(total_), format_time(costs.configure + costs.build), format_time(costs.run),
      reserved_ > Seconds(0) ? " on the sample, and the full input needs " + format_duration(reserved_) : "",
      why_whole.empty() ? "" : ", and every trial must run whole, as " + why_whole,
      format_duration(rounded_up(spent() + 2 * reserved_ + comfortable_budget(costs)))));
}

void Budget::refuse_unfinished(const std::string& step, Costs costs) const {
  // A long job will most likely have a part.
  costs.is_long = costs.run > Seconds(5);
  costs.part = costs.run / 20;
  throw UsageError(
      fmt::format("a budget of {} is too short: the project's own {} was still going after {}; "
                  "it needs at least --budget {}",
                  format_duration(total_), step, format_time(step == "run" ? costs.run : costs.build),
                  format_duration(rounded_up(comfortable_budget(costs)))));
}

}  // namespace autobuild
