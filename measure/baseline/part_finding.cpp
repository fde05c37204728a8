#include "measure/baseline/part_finding.hpp"

#include <fmt/core.h>

#include "measure/profiling/function_samples.hpp"
#include "measure/progress/part_runner.hpp"
#include "measure/progress/part_timing.hpp"

namespace autobuild {
namespace {

constexpr Seconds shortest_divided_job(3);
// The process that is followed must last this share of the run.
constexpr double least_process_share = 0.85;

// Why this project's trials must run whole, whatever the job does.
std::string obstacle_to_parts(const Settings& settings) {
  if (settings.metric) return "your metric comes from a whole run";
  if (settings.runs().size() > 1) return "there are several workloads";
  if (!settings.declared.variants.empty() || !settings.declared.platforms.empty() ||
      !settings.tried_flags.empty() || !settings.always_flags.empty())
    return "a variant or a flag of yours may change the steps of the work";
  return "";
}

}  // namespace

void drop_part(PreparedProject& project, std::string why) {
  project.part.reset();
  project.part_runs = {.obstacle = std::move(why)};
  project.baseline.costs.part = {};
  project.baseline.costs.is_long = false;
  project.baseline.costs.has_whole_pairs = false;
}

std::optional<RunRecord> survey_baseline(PreparedProject& project, Seconds limit, Seconds budget) {
  const std::string obstacle = obstacle_to_parts(project.settings);
  if (project.settings.sample && !obstacle.empty()) return std::nullopt;
  RunRecord run =
      project.runner->run(project.subject(baseline_slot), limit, {},
                          {.mode = obstacle.empty() ? Sampling::Mode::survey : Sampling::Mode::samples});
  if (run.exit.timed_out) return run;
  const std::vector<SampledProcess> processes =
      run.exit.ok() ? read_sampled_processes(run.samples) : std::vector<SampledProcess>();
  project.baseline.samples = samples_of(processes);
  if (!run.exit.ok() || run.time < shortest_divided_job) return std::nullopt;
  drop_part(project, obstacle);
  if (!obstacle.empty()) return run;
  const auto busiest = std::ranges::max_element(processes, {}, [&](const SampledProcess& each) {
    return each.seconds >= least_process_share * run.time.count() && !each.calls.empty() ? each.cpu_seconds
                                                                                         : 0;
  });
  if (busiest == processes.end() || busiest->seconds < least_process_share * run.time.count()) {
    drop_part(project, "no one dynamically linked program does the job and then exits normally");
    return run;
  }
  project.part = choose_part(
      *busiest, function_numbers(*busiest, project.builder->confinement(), *project.workspace), budget);
  if (!project.part) {
    drop_part(project,
              "no early part of the job resembles the rest and ends at a line of output or a function call");
    return run;
  }
  project.part->outside = std::max(run.time.count() - busiest->seconds, 0.0);
  project.part_runs.followed.push_back({run.time.count(), *busiest});
  Costs& costs = project.baseline.costs;
  costs.part = run.exit.elapsed - Seconds(project.part->end - 1.1 * project.part->stop);
  costs.is_long = run.exit.elapsed > share_of(budget, Share::long_job);
  return run;
}

void test_part(PreparedProject& project, Observer& observer) {
  // A part that suggests a time this far from the job's does not stand for it. The machine's own speed may
  // have changed by half since the job ran whole.
  constexpr double largest_error = 3;
  constexpr int first_runs = 2;
  if (!project.part) return;
  JobPart& part = *project.part;
  PartRuns& runs = project.part_runs;
  for (const auto& [seconds, processes, is_typical] : project.verified->sampled_experiments()) {
    const SampledProcess* process = following_process(processes, part);
    if (process == nullptr) continue;
    part.keep_markers_of(*process);
    if (is_typical) runs.followed.push_back({seconds.count(), *process});
  }
  if (!part.can_stop()) return drop_part(project, "the job's steps differ from run to run");
  // A script may print more once its program is stopped. The start of the output is then not compared.
  const SampledRun how{sampling_for(part, Sampling::Mode::stop), true};
  runs.compares_output = project.settings.launcher.empty() &&
                         project.verified->run(baseline_slot, {}, {}, how).status == TrialStatus::ok;
  const Seconds started = now();
  for (int run = 0; run < first_runs; ++run) {
    const std::optional<Outcome> outcome = PartRunner(project).run_part(baseline_slot);
    if (!outcome || !outcome->stopped ||
        std::abs(std::log(outcome->time / project.baseline.run.time)) > std::log(largest_error))
      return drop_part(project, "a run of the job's first part did not foretell the time of the whole");
    runs.first_costs.push_back(outcome->cost);
  }
  project.baseline.costs.part = (now() - started) / first_runs;
  observer.step("part",
                fmt::format("trials run the first {} of the job, which matches {:.0f}% of its hot functions",
                            format_time(Seconds(part.stop)), 100 * part.resemblance));
}

}  // namespace autobuild
