#include "tuner/parallel/places.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <utility>

#include "profiler/hardware/cores.hpp"

namespace autobuild {
namespace {

// Neighbours add to the time that a build waits for memory. If that is at most a tenth for the baseline, it
// changes the ratio of two similar builds by a small part of a tenth. The best trials are raced again alone.
constexpr double bearable_slowdown = 1.1;
constexpr size_t runs_in_a_round = 3;
constexpr double bytes_for_a_compiler = 5e8;

// How many of the cores one trial's build can keep busy.
size_t build_width(const SearchSetup& setup, size_t cores) {
  const HotParts hot = parts_worth_building(setup.project, setup.profile.hot_sources);
  return std::min(
      cores, hot.empty() ? units_of(setup.project.builder->baseline_steps()).size() : hot.sources.size());
}

double build_slowdown(const SearchSetup& setup, size_t cores, size_t places) {
  return static_cast<double>(build_width(setup, cores)) /
         static_cast<double>(build_width(setup, cores / places));
}

// The most places that the cores and the memory have room for. One first run says nothing of another workload
// or variant.
size_t room_for_places(const SearchSetup& setup, size_t cores) {
  const PreparedProject& project = setup.project;
  const Settings& settings = project.settings;
  const RunRecord& run = project.baseline.run;
  if (!settings.pin.empty() || settings.runs().size() > 1 || !settings.declared.variants.empty() ||
      may_use_device(project.baseline))
    return 1;
  const auto width = static_cast<size_t>(std::max(std::ceil(run.usage.cpu_time() / run.time - 0.1), 1.0));
  const size_t most = std::min(cores / width, project.runner->copies_that_can_coexist(run) / runs_in_a_round);
  if (!project.builder->sets_own_jobs()) return most;
  const auto compilers = static_cast<size_t>(usable_memory() / bytes_for_a_compiler);
  return std::min(most, compilers / build_width(setup, cores));
}

// Lowers the number until a place can make several trials in the time that is left. The builds of a very
// short job, or of a few trials, use all cores anyway.
size_t worthwhile_places(const SearchSetup& setup, size_t cores, size_t places) {
  const Costs& costs = setup.project.baseline.costs;
  if (costs.trial_run() < Seconds(0.1) || setup.budget.left() < Seconds(40)) return 1;
  if (setup.rules.most_trials) places = std::min<size_t>(places, *setup.rules.most_trials / 10);
  const bool is_hot_only = !parts_worth_building(setup.project, setup.profile.hot_sources).empty();
  const Seconds build = costs.build * (is_hot_only ? setup.profile.hot_sources.build_share : 1);
  while (places > 1 &&
         10 * (build * build_slowdown(setup, cores, places) + costs.trial_run()) > setup.budget.left())
    places /= 2;
  return places;
}

// The median cost of copies of the baseline that run at once, one on each set of processors. Returns nothing
// if one fails, as when it needs a port to itself or its output depends on the number of cores.
std::optional<double> time_copies(const PreparedProject& project, const std::vector<ProcessorSet>& places) {
  std::vector<Turn> turns;
  for (const ProcessorSet& place : places) {
    turns.push_back({.slot = fmt::format("{}-copy-{}", baseline_slot, turns.size()),
                     .prefix = {"taskset", "-c", fmt::format("{}", fmt::join(place, ","))}});
    project.workspace->duplicate(baseline_slot, turns.back().slot);
  }
  std::vector<std::optional<Outcome>> outcomes;
  if (project.part) {
    outcomes = PartRunner(project).run_parts_side_by_side(turns);
  } else {
    std::ranges::copy(project.verified.value().run_side_by_side(turns), std::back_inserter(outcomes));
  }
  for (const Turn& turn : turns) project.workspace->discard(turn.slot);
  Vector costs;
  for (const std::optional<Outcome>& outcome : outcomes) {
    if (!outcome || outcome->status != TrialStatus::ok) return std::nullopt;
    costs.push_back(outcome->cost);
  }
  return median(costs);
}

}  // namespace

size_t undisturbed_places(size_t most, const SlowdownTest& test, const std::function<bool()>& has_time) {
  for (size_t places = most; places > 1 && has_time(); places /= 2) {
    // One run can be far off, so two tests out of three decide.
    int passed = 0;
    int failed = 0;
    do {
      const std::optional<double> slowdown = test(places);
      if (!slowdown) return 1;
      ++(*slowdown <= bearable_slowdown ? passed : failed);
    } while (passed < 2 && failed < 2 && has_time());
    if (passed > failed) return places;
  }
  return 1;
}

Places choose_places(const SearchSetup& setup, std::optional<int> asked, Observer& observer) {
  const PreparedProject& project = setup.project;
  if (asked == 1) return {};
  std::vector<ProcessorSet> cores = usable_cores();
  cores.resize(std::min<size_t>(cores.size(), project.builder->jobs()));
  size_t count = cores.empty() ? 1 : room_for_places(setup, cores.size());
  if (asked && std::cmp_less(count, *asked))
    observer.note(fmt::format("this job leaves room for only {} at once",
                              counted(std::max<size_t>(count, 1), "trial")));
  count = asked ? std::min<size_t>(count, *asked) : worthwhile_places(setup, cores.size(), count);
  if (count < 2) return {};

  observer.activity("measuring how much runs on other cores disturb a run");
  std::optional<double> slowdown;
  const SlowdownTest test = [&](size_t places) {
    const std::optional<double> alone = time_copies(project, divide_cores(cores, 1));
    const std::optional<double> together = time_copies(project, divide_cores(cores, places));
    return slowdown = alone && together ? std::optional(*together / *alone) : std::nullopt;
  };
  const Seconds deadline = now() + setup.budget.share(Share::neighbours);
  count = !asked        ? undisturbed_places(count, test, [&] { return now() < deadline; })
          : test(count) ? count
                        : 1;
  if (count > 1) {
    observer.note(fmt::format("{} trials run side by side; the finalist is confirmed alone", count));
    return {divide_cores(cores, count), build_slowdown(setup, cores.size(), count)};
  }
  observer.note(slowdown
                    ? "trials run one at a time, as runs on other cores slow them down"
                    : "trials run one at a time, as your build does not run correctly beside its own copies");
  return {};
}

}  // namespace autobuild
