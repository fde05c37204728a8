#include "measure/run/workload_verifier.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <thread>

#include "measure/prepare.hpp"
#include "measure/progress/part_timing.hpp"
#include "measure/verify/text/line_reader.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

std::optional<Pattern> metric_pattern(const Settings& settings) {
  return settings.metric ? std::optional(settings.metric->pattern) : std::nullopt;
}

}  // namespace

WorkloadVerifier::WorkloadVerifier(const PreparedProject& project, Subject baseline, const RunRecord& first,
                                   int more_runs, Observer& observer)
    : runner_(*project.runner),
      baseline_(std::move(baseline)),
      reference_(
          project.settings.verify, metric_pattern(project.settings),
          project.workspace->scratch("reference") /
              hash_of(baseline_.command + baseline_.stand_in.run + describe(baseline_.stand_in.inputs))) {
  // A command that is not found is reported with what the build did make.
  if (constexpr int not_found = 127; first.exit.status == not_found)
    report_failed_baseline(runner_, baseline_, first, project.builder->baseline_binaries());
  const auto start = std::chrono::steady_clock::now();
  learn_from(first);
  for (int run = 0; run < more_runs; ++run) learn_from(runner_.run(baseline_, timeout(20)));
  if (const std::string& checker = runner_.settings().verify.command; !checker.empty()) {
    coverage_ = {.compared = {"the checker " + checker}, .by_checker = true, .verified = true};
    return;
  }
  Experimenter experimenter(*project.builder, runner_, reference_, baseline_,
                            std::max(first.time, Seconds(1e-3)), timeout(3),
                            project.part ? sampling_for(*project.part, Sampling::Mode::follow) : Sampling(),
                            project.baseline.costs.experiments_side_by_side);
  observer.activity("finding what the output says of its own run");
  // Runs within one second may have taken the same random seed from the date, so one more is made a second
  // later. A long job is spared that run if a tolerance explains why its output varies.
  const bool may_vary = more_runs == 0 && project.settings.verify.tolerance.any();
  if (experimenter.learn_masks() && reference_.disagreements().empty() && !may_vary) {
    std::this_thread::sleep_until(start + std::chrono::seconds(1));
    learn_from(runner_.run(baseline_, timeout(20)));
    first_runs_.pop_back();
  }
  sampled_experiments_ = experimenter.sampled();
  coverage_ = reference_.settle();
  if (coverage_.verified || project.unverified) return;
  throw UsageError(
      fmt::format("the run leaves nothing to compare{}, so a wrong build could not be told from a right "
                  "one.\nMake it print its "
                  "results, or name its \"files\" or a checker \"command\" under \"verify\" in "
                  "autobuild.json, or pass --unverified.",
                  coverage_.masked.empty() ? "" : " but timings (" + coverage_.masked.front() + ")"));
}

Seconds WorkloadVerifier::timeout(double times_the_baseline) const {
  return runner_.settings().timeout.value_or(times_the_baseline *
                                             (Seconds(std::ranges::max(run_costs_)) + Seconds(0.4)));
}

std::optional<std::string> WorkloadVerifier::oversized(const Outputs& outputs) const {
  std::map<std::string, fs::path> files = outputs.files;
  files.insert({{"stdout", outputs.output}, {"stderr", outputs.errors}});
  for (const auto& [name, file] : files) {
    if (fs::file_size(file) > output_limit) return printable(name) + " grew past the limit of 1 GiB";
  }
  return std::nullopt;
}

std::optional<double> WorkloadVerifier::cost_of(const RunRecord& run) const {
  const std::optional<Metric>& metric = runner_.settings().metric;
  if (!metric) return run.time.count();
  double value = 0;  // the last one printed
  for (const fs::path& stream : {run.errors, run.output}) {
    for (LineReader reader(stream); reader.next();) {
      const auto text = metric->pattern.first_group(trim(reader.line()));
      if (!text) continue;
      const ParsedLine parsed = parse_line(*text);
      value = parsed.figures.size() == 1 ? parsed.figures[0].value : 0;
    }
  }
  if (!(value > 0) || std::isinf(value)) return std::nullopt;
  return metric->higher_is_better ? 1 / value : value;
}

std::optional<std::string> WorkloadVerifier::checker_objection(const RunRecord& run,
                                                               const Subject& subject) const {
  if (runner_.settings().verify.command.empty()) return std::nullopt;
  Words argv = runner_.confinement().prefix(Role::run);
  append(argv, shell("exec <\"$AUTOBUILD_STDOUT\"\n" + runner_.settings_for(subject).verify.command));
  const fs::path log = runner_.workspace().scratch("checker");
  write_file(log, "");
  Environment environment = runner_.workload(subject).environment;
  environment.insert({{"AUTOBUILD_STDOUT", run.output}, {"AUTOBUILD_STDERR", run.errors}});
  const Exit exit = autobuild::run(
      {.argv = argv, .environment = environment, .output = log, .timeout = runner_.settings().budget});
  if (exit.ok()) return std::nullopt;
  return fmt::format("the checker {} {}\n{}", runner_.settings().verify.command, exit.describe(),
                     tail_of(log));
}

void WorkloadVerifier::learn_from(const RunRecord& run) {
  const Seconds start = now();
  const Outputs outputs = outputs_of(run);
  if (const auto excess = oversized(outputs)) throw UsageError("the project's own run: " + *excess);
  if (!run.exit.ok()) report_failed_baseline(runner_, baseline_, run);
  runner_.workspace().require_space();
  const std::optional<double> cost = cost_of(run);
  if (!cost) {
    throw UsageError(
        fmt::format("autobuild.json: \"metric.pattern\" {} finds no positive number in the run's output\n{}",
                    runner_.settings().metric->pattern.text(), last_words(run)));
  }
  if (const auto objection = checker_objection(run, baseline_))
    throw Failure("on the project's own build, " + *objection);
  if (runner_.settings().verify.command.empty()) reference_.add_run(outputs);
  first_runs_.push_back({.cost = *cost, .time = run.time, .waited = run.waited});
  run_costs_.push_back((run.exit.elapsed + now() - start).count());
}

Outcome WorkloadVerifier::judge(const RunRecord& run, const Subject& subject, bool compares_start) const {
  const auto rejected = [](TrialStatus status, const std::string& reason) {
    return Outcome{.status = status, .reason = reason};
  };
  const Outputs outputs = outputs_of(run);
  if (const auto excess = oversized(outputs)) return rejected(TrialStatus::wrong_output, *excess);
  if (run.exit.timed_out) return rejected(TrialStatus::timeout, "the run " + run.exit.describe());
  if (!run.exit.ok()) return rejected(TrialStatus::crashed, "the run " + run.exit.describe());
  if (const auto objection = run.stopped ? std::nullopt : checker_objection(run, subject))
    return rejected(TrialStatus::wrong_output, *objection);
  if (runner_.settings().verify.command.empty() && (!run.stopped || compares_start)) {
    if (const auto difference =
            run.stopped ? reference_.compare_start(outputs) : reference_.compare(outputs)) {
      return {.status = TrialStatus::wrong_output,
              .reason = difference->where,
              .tolerance_needed = difference->tolerance_needed,
              .output_differs = true};
    }
  }
  const std::optional<double> cost = cost_of(run);
  if (!cost) return rejected(TrialStatus::wrong_output, "the run did not print the metric");
  Outcome outcome{.cost = *cost, .time = run.time, .stopped = run.stopped};
  if (!run.samples.empty())
    outcome.samples = samples_of(outcome.processes = read_sampled_processes(run.samples));
  return outcome;
}

// The limit covers starting the run too.
Seconds WorkloadVerifier::limit_for(std::optional<Seconds> lost_at) const {
  return std::min(lost_at.value_or(timeout(4)) + Seconds(0.05), timeout(4));
}

Outcome WorkloadVerifier::judge_candidate(const RunRecord& run, const Subject& subject, Seconds limit,
                                          const SampledRun& how) const {
  Outcome outcome = judge(run, subject, how.compares_start);
  outcome.waited = run.waited;
  outcome.lost = outcome.status == TrialStatus::timeout && limit < timeout(4);
  if (outcome.lost) outcome.reason = "stopped after " + format_time(limit) + ", far behind the leader";
  if (outcome.status == TrialStatus::ok) return outcome;
  const std::string ending = last_words(run);
  // The disk may be full of this candidate's own output.
  remove_tree(run.output.parent_path());
  runner_.workspace().restore();
  runner_.workspace().require_space();
  std::ofstream(runner_.workspace().log(subject.slot), std::ios::app) << "$ " << run.command << '\n'
                                                                      << ending << '\n'
                                                                      << outcome.reason << '\n';
  outcome.reason = outcome.reason.substr(0, outcome.reason.find('\n'));
  return outcome;
}

Outcome WorkloadVerifier::run(const std::string& slot, const Values& values, std::optional<Seconds> lost_at,
                              const SampledRun& how) const {
  return run_within(slot, values, limit_for(lost_at), how);
}

Outcome WorkloadVerifier::run_within(const std::string& slot, const Values& values, Seconds limit,
                                     const SampledRun& how) const {
  const Subject subject{slot, values, baseline_.command, baseline_.stand_in};
  runner_.warm_up(subject, timeout(4) + Seconds(30));
  return judge_candidate(runner_.run(subject, limit, {}, how.sampling), subject, limit, how);
}

std::vector<Outcome> WorkloadVerifier::run_in_slices(const std::vector<Turn>& turns, Seconds slice) const {
  constexpr double most_stretch = 4;
  const double shortest = std::ranges::min(turns, {}, &Turn::length).length;
  std::vector<RunOrder> orders;
  std::vector<Seconds> slices;
  for (const auto& [slot, lost_at, how, length, prefix] : turns) {
    orders.push_back({{slot, {}, baseline_.command, baseline_.stand_in},
                      limit_for(lost_at ? std::optional(Seconds(*lost_at)) : std::nullopt),
                      prefix,
                      how.sampling});
    if (slice > Seconds(0)) slices.push_back(slice * std::min(length / shortest, most_stretch));
  }
  std::vector<Outcome> outcomes;
  runner_.run_together(orders, slices, [&](size_t index, const RunRecord& run) {
    outcomes.push_back(judge_candidate(run, orders[index].subject, orders[index].timeout, turns[index].how));
  });
  return outcomes;
}

Outcome WorkloadVerifier::run_baseline(const SampledRun& how) const {
  const RunRecord run = runner_.run(baseline_, timeout(20), {}, how.sampling);
  if (!run.exit.ok()) report_failed_baseline(runner_, baseline_, run);
  Outcome outcome = judge(run, baseline_, false);
  if (outcome.status == TrialStatus::ok) return outcome;
  runner_.workspace().require_space();
  if (!outcome.output_differs)
    throw Failure("the baseline disagrees with itself: in a later run, " + outcome.reason);
  const Outputs outputs = outputs_of(run);
  throw Failure(reference_.describe(reference_.disagreements(&outputs)));
}

}  // namespace autobuild
