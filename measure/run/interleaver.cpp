#include "measure/run/interleaver.hpp"

#include <fmt/core.h>

#include "measure/prepare.hpp"
#include "support/parallel.hpp"
#include "support/process/time_slices.hpp"

namespace autobuild {
namespace {

// With fewer turns, little is gained over runs that follow each other.
constexpr double fewest_slices = 8;
constexpr size_t largest_round = 10;

}  // namespace

bool may_use_device(const Baseline& baseline) {
  static const Pattern driver(R"(/lib(cuda|nvidia|OpenCL|amdhip|hsa|ze_|vulkan)[^/]*$)");
  if (!baseline.samples || baseline.samples->empty()) return !baseline.processor.accelerators.empty();
  return std::ranges::any_of(*baseline.samples,
                             [](const auto& each) { return driver.found_in(each.first.string()); });
}

int steadily_busy_cores(const RunRecord& run, int usable_cores) {
  constexpr double least_busy = 0.9;
  constexpr double most_for_one = 1.05;
  const double cores = run.usage.cpu_time() / run.time;
  if (cores >= least_busy && cores <= most_for_one) return 1;
  return cores >= least_busy * usable_cores ? usable_cores : 0;
}

Seconds slice_for(double peak_bytes, double cache_bytes) {
  // Memory fills a cache about ten times as fast as this.
  constexpr double bytes_per_second = 1e9;
  const double refilled = cache_bytes > 0 ? std::min(peak_bytes, cache_bytes) : peak_bytes;
  return Seconds(std::min(0.012 + refilled / bytes_per_second, 0.06));
}

Interleaver::Interleaver(const PreparedProject& project) : workspace_(*project.workspace) {
  const Settings& settings = project.settings;
  const Baseline& baseline = project.baseline;
  slice_ = slice_for(1024 * static_cast<double>(baseline.run.usage.peak_kib),
                     static_cast<double>(baseline.processor.l3_bytes));
  // The program's own clock, which gives a metric, runs on through the pauses. The first run says nothing of
  // another workload or variant. A program keeps its core busy while it waits for a GPU, and the GPU would
  // work on through the pauses.
  if (settings.metric || settings.runs().size() > 1 || !settings.declared.variants.empty() ||
      baseline.run.time < fewest_slices * slice_ ||
      steadily_busy_cores(baseline.run, usable_processors()) == 0 || may_use_device(baseline) ||
      !can_run_in_slices())
    return;
  most_runs_ = project.runner->copies_that_can_coexist(baseline.run);
}

bool Interleaver::baseline_stands_it(const WorkloadVerifier& verifier, const Turn& failed, size_t copies) {
  std::vector<Turn> turns;
  while (turns.size() < copies) {
    turns.push_back({.slot = fmt::format("{}-copy-{}", baseline_slot, turns.size()), .how = failed.how});
    workspace_.duplicate(baseline_slot, turns.back().slot);
  }
  const std::vector<Outcome> outcomes = verifier.run_in_slices(turns, slice_);
  for (const Turn& turn : turns) workspace_.discard(turn.slot);
  return std::ranges::all_of(outcomes, [](const Outcome& each) { return each.status == TrialStatus::ok; });
}

std::optional<std::vector<Outcome>> Interleaver::run(const WorkloadVerifier& verifier,
                                                     const std::vector<Turn>& turns) {
  if (!is_on() || turns.size() > std::min(most_runs_ / places_, largest_round)) return std::nullopt;
  std::vector<Outcome> outcomes = verifier.run_in_slices(turns, slice_);
  for (size_t index = 0; index < turns.size(); ++index) {
    const Turn& turn = turns[index];
    if (outcomes[index].status == TrialStatus::ok || outcomes[index].lost) continue;
    // A candidate is at fault if it also fails alone. So is one that fails only now and then, if copies of
    // the baseline can run together.
    if (turn.slot != baseline_slot && (verifier.run(turn.slot, {}, {}, turn.how).status != TrialStatus::ok ||
                                       baseline_stands_it(verifier, turn, turns.size())))
      continue;
    most_runs_ = 1;
    return std::nullopt;
  }
  return outcomes;
}

}  // namespace autobuild
