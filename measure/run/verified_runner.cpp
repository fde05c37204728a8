#include "measure/run/verified_runner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "measure/prepare.hpp"

namespace autobuild {

VerifiedRunner::VerifiedRunner(const PreparedProject& project, int more_runs, Observer& observer)
    : settings_(project.runner->settings()), workloads_(settings_.runs()), interleaver_(project) {
  const Baseline& baseline = project.baseline;
  for (const WeightedRun& workload : workloads_) {
    const Subject subject = project.subject(baseline_slot, {}, workload.run);
    const RunRecord first = verifiers_.empty()
                                ? baseline.run
                                : project.runner->run(subject, settings_.timeout.value_or(settings_.budget));
    const Coverage& own = verifiers_.emplace_back(project, subject, first, more_runs, observer).coverage();
    if (verifiers_.size() == 1) coverage_ = own;
    for (const auto list : {&Coverage::compared, &Coverage::masked}) {
      for (const std::string& item : own.*list) {
        if (!is_among(item, coverage_.*list)) (coverage_.*list).push_back(item);
      }
    }
    coverage_.verified = coverage_.verified && own.verified;
  }
  coverage_.open_rounding = baseline.semantics.open_rounding;
  const Vector seconds = first_seconds();
  const std::string spread =
      seconds.size() == 1
          ? ""
          : fmt::format(" (±{:.0f}% over {})", 100 * robust_deviation(seconds) / median(seconds),
                        counted(seconds.size(), "run"));
  observer.step("baseline",
                fmt::format("{} built in {}; {} in {}{}",
                            counted(units_of(project.builder->baseline_steps()).size(), "file"),
                            format_time(baseline.costs.configure + baseline.costs.build),
                            workloads_.size() == 1 ? "runs" : counted(workloads_.size(), "workload") + " run",
                            format_time(Seconds(median(seconds))), spread));
}

Outcome VerifiedRunner::combine(const std::function<Outcome(size_t)>& run_workload) const {
  if (workloads_.size() == 1) return run_workload(0);
  Outcome all;
  double weights = 0;
  for (size_t index = 0; index < workloads_.size(); ++index) {
    Outcome outcome = run_workload(index);
    if (outcome.status != TrialStatus::ok) {
      outcome.reason += fmt::format(" (in `{}`)", printable(workloads_[index].run, 60));
      return outcome;
    }
    all.cost += workloads_[index].weight * std::log(outcome.cost);
    weights += workloads_[index].weight;
    all.time += outcome.time;
    all.parts.push_back(outcome.cost);
  }
  all.cost = std::exp(all.cost / weights);
  return all;
}

Outcome VerifiedRunner::run(const std::string& slot, const Values& values, std::optional<double> lost_at,
                            const SampledRun& how) const {
  // A run can be stopped early only if its cost is its time. That is not so with a metric, with a launcher
  // that may wait in a queue, or with several workloads, where one may make up for another.
  const bool stoppable =
      lost_at && !settings_.metric && resolve(settings_, values).launcher.empty() && workloads_.size() == 1;
  return combine([&](size_t index) {
    return verifiers_[index].run(slot, values, stoppable ? std::optional(Seconds(*lost_at)) : std::nullopt,
                                 how);
  });
}

Outcome VerifiedRunner::run_baseline(const SampledRun& how) const {
  return combine([&](size_t index) { return verifiers_[index].run_baseline(how); });
}

std::vector<Outcome> VerifiedRunner::first_runs() const {
  std::vector<Outcome> runs(verifiers_.front().first_runs().size());
  for (size_t run = 0; run < runs.size(); ++run)
    runs[run] = combine([&](size_t index) { return verifiers_[index].first_runs()[run]; });
  return runs;
}

Vector VerifiedRunner::first_costs() const {
  Vector costs;
  for (const Outcome& run : first_runs()) costs.push_back(run.cost);
  return costs;
}

Vector VerifiedRunner::first_seconds() const {
  Vector seconds;
  for (const Outcome& run : first_runs()) seconds.push_back(run.time.count());
  return seconds;
}

Seconds VerifiedRunner::run_cost() const {
  Seconds total{};
  for (const WorkloadVerifier& verifier : verifiers_) total += verifier.run_cost();
  return total;
}

}  // namespace autobuild
