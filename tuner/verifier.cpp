#include "tuner/verifier.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <thread>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/experiments.hpp"
#include "tuner/verification/line_reader.hpp"

namespace autobuild {
namespace {

std::optional<Pattern> metric_pattern(const Settings& settings) {
  return settings.metric ? std::optional(settings.metric->pattern) : std::nullopt;
}

}  // namespace

Verifier::Verifier(Session& session, std::string command, const RunResult& first, int more_runs,
                   Subject baseline)
    : session_(session),
      command_(std::move(command)),
      baseline_(std::move(baseline)),
      reference_(session.settings().verify, metric_pattern(session.settings()),
                 session.scratch("reference") /
                     hash_of(command_ + session.stand_in().run + describe(session.stand_in().inputs))) {
  const auto start = std::chrono::steady_clock::now();
  learn_from(first);
  for (int run = 0; run < more_runs; ++run) learn_from(session_.run(baseline_, timeout(20), {}, command_));
  if (const std::string& checker = session_.settings().verify.command; !checker.empty()) {
    coverage_ = {.compared = {"the checker " + checker}, .by_checker = true, .verified = true};
    return;
  }
  Experimenter experimenter(session_, reference_, baseline_, command_, std::max(first.time, Seconds(1e-3)),
                            timeout(3));
  // Runs within one second may have drawn the same seed from the date.
  if (experimenter.learn_masks() && reference_.disagreements().empty()) {
    std::this_thread::sleep_until(start + std::chrono::seconds(1));
    learn_from(session_.run(baseline_, timeout(20), {}, command_));
    first_runs_.pop_back();
  }
  coverage_ = reference_.settle();
  if (coverage_.verified || session_.options().unverified) return;
  throw UsageError(
      fmt::format("the run leaves nothing to compare{}, so a wrong build could not be told from a right "
                  "one.\nMake it print its "
                  "results, or name its \"files\" or a checker \"command\" under \"verify\" in "
                  "autobuild.json, or pass --unverified.",
                  coverage_.masked.empty() ? "" : " but timings (" + coverage_.masked.front() + ")"));
}

Seconds Verifier::timeout(double times_the_baseline) const {
  return session_.settings().timeout.value_or(times_the_baseline *
                                              (Seconds(std::ranges::max(run_costs_)) + Seconds(0.4)));
}

std::optional<std::string> Verifier::oversized(const Outputs& outputs) const {
  std::map<std::string, fs::path> files = outputs.files;
  files.insert({{"stdout", outputs.output}, {"stderr", outputs.errors}});
  for (const auto& [name, file] : files) {
    if (fs::file_size(file) > output_limit) return printable(name) + " grew past the limit of 1 GiB";
  }
  return std::nullopt;
}

std::optional<double> Verifier::cost_of(const RunResult& run) const {
  const std::optional<Metric>& metric = session_.settings().metric;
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

std::optional<std::string> Verifier::checker_objection(const RunResult& run, const Values& values) {
  if (session_.settings().verify.command.empty()) return std::nullopt;
  Words argv = session_.confinement().prefix(Role::run);
  append(argv, shell("exec <\"$AUTOBUILD_STDOUT\"\n" + session_.resolved(values).verify.command));
  const fs::path log = session_.scratch("checker");
  write_file(log, "");
  Environment environment = session_.workload(values).environment;
  environment.insert({{"AUTOBUILD_STDOUT", run.output}, {"AUTOBUILD_STDERR", run.errors}});
  const Exit exit = autobuild::run(
      {.argv = argv, .environment = environment, .output = log, .timeout = session_.settings().budget});
  if (exit.ok()) return std::nullopt;
  return fmt::format("the checker {} {}\n{}", session_.settings().verify.command, exit.describe(),
                     tail_of(log));
}

void Verifier::learn_from(const RunResult& run) {
  const Seconds start = now();
  const Outputs outputs = outputs_of(session_, run);
  if (const auto excess = oversized(outputs)) throw UsageError("the project's own run: " + *excess);
  if (!run.exit.ok()) report_failed_baseline(session_, run);
  session_.workspace().require_space();
  const std::optional<double> cost = cost_of(run);
  if (!cost) {
    throw UsageError(
        fmt::format("autobuild.json: \"metric.pattern\" {} finds no positive number in the run's output\n{}",
                    session_.settings().metric->pattern.text(), last_words(run)));
  }
  if (const auto objection = checker_objection(run, baseline_.values))
    throw Failure("on the project's own build, " + *objection);
  if (session_.settings().verify.command.empty()) reference_.add_run(outputs);
  first_runs_.push_back({.cost = *cost, .time = run.time, .waited = run.waited});
  run_costs_.push_back((run.exit.elapsed + now() - start).count());
}

Outcome Verifier::judge(const RunResult& run, const Values& values) {
  const auto rejected = [](TrialStatus status, const std::string& reason) {
    return Outcome{.status = status, .reason = reason};
  };
  const Outputs outputs = outputs_of(session_, run);
  if (const auto excess = oversized(outputs)) return rejected(TrialStatus::wrong_output, *excess);
  if (run.exit.timed_out) return rejected(TrialStatus::timeout, "the run " + run.exit.describe());
  if (!run.exit.ok()) return rejected(TrialStatus::crashed, "the run " + run.exit.describe());
  if (const auto objection = checker_objection(run, values))
    return rejected(TrialStatus::wrong_output, *objection);
  if (session_.settings().verify.command.empty()) {
    if (const auto difference = reference_.compare(outputs)) {
      return {.status = TrialStatus::wrong_output,
              .reason = difference->where,
              .tolerance_needed = difference->tolerance_needed,
              .output_differs = true};
    }
  }
  const std::optional<double> cost = cost_of(run);
  return cost ? Outcome{.cost = *cost, .time = run.time}
              : rejected(TrialStatus::wrong_output, "the run did not print the metric");
}

Outcome Verifier::run(const Subject& subject, std::optional<Seconds> lost_at) {
  // The limit covers starting the run too.
  return run_within(subject, std::min(lost_at.value_or(timeout(4)) + Seconds(0.05), timeout(4)));
}

Outcome Verifier::run_within(const Subject& subject, Seconds limit) {
  session_.warm_up(subject, timeout(4) + Seconds(30));
  const RunResult run = session_.run(subject, limit, {}, command_);
  Outcome outcome = judge(run, subject.values);
  outcome.waited = run.waited;
  outcome.lost = outcome.status == TrialStatus::timeout && limit < timeout(4);
  if (outcome.lost) outcome.reason = "stopped after " + format_time(limit) + ", far behind the leader";
  if (outcome.status == TrialStatus::ok) return outcome;
  const std::string ending = last_words(run);
  // The disk may be full of this candidate's own output.
  remove_tree(session_.scratch("run"));
  session_.workspace().restore();
  session_.workspace().require_space();
  std::ofstream(session_.log(subject.slot), std::ios::app) << "$ " << run.command << '\n'
                                                           << ending << '\n'
                                                           << outcome.reason << '\n';
  outcome.reason = outcome.reason.substr(0, outcome.reason.find('\n'));
  return outcome;
}

Outcome Verifier::run_baseline() {
  const RunResult run = session_.run(baseline_, timeout(20), {}, command_);
  if (!run.exit.ok()) report_failed_baseline(session_, run);
  Outcome outcome = judge(run, baseline_.values);
  if (outcome.status == TrialStatus::ok) return outcome;
  session_.workspace().require_space();
  if (!outcome.output_differs)
    throw Failure("the baseline disagrees with itself: in a later run, " + outcome.reason);
  const Outputs outputs = outputs_of(session_, run);
  throw Failure(reference_.describe(reference_.disagreements(&outputs)));
}

}  // namespace autobuild
