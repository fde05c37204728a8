#include "cli/summaries/tune_verdict.hpp"

#include <fmt/core.h>

#include <cmath>

namespace autobuild {
namespace {

// A search of fewer trials than this has not tried each compiler with and without its main options.
constexpr size_t fair_search = 10;

std::string next_command(const BuildCommands& commands) {
  const auto through_exec = [](const std::string& command) {
    const bool simple = command.find_first_of("&|;<>()`\n") == std::string::npos &&
                        !contains(split(command)[0], "=") && !command.starts_with("cd ");
    return "autobuild exec -- " + (simple ? command : "sh -c " + shell_quote(command));
  };
  Words steps;
  if (!commands.reconfigure.empty()) steps.push_back(through_exec(commands.reconfigure));
  steps.push_back(through_exec(commands.build));
  // Many a "make clean" fails where nothing has been built yet.
  return (commands.clean.empty() ? "" : commands.clean + "; ") + join(steps, " && ");
}

std::string with_budget(Seconds budget) {
  return "run the same command again with --budget " + format_duration(budget);
}

struct Failures {
  std::string cause;  // Completes the sentence "N of M trials ...".
  std::string next;
};

Failures failures_like(const Trial& trial, const TuneResult& result) {
  const std::string explain =
      result.diagnosis && !result.diagnosis->cause.empty()
          ? R"(rule out the cause above with --compilers or "flags.never", and run the same command again)"
          : "`" + replay_of(trial) + " --explain` looks for the flag and the file";
  const bool undefined = result.diagnosis && !result.diagnosis->undefined_behaviour.empty();
  const std::string mend = "mend the undefined behaviour, and run the same command again";
  if (trial.status == TrialStatus::build_failed)
    return {"could not be built", "mend what " + log_of(trial) + " shows, and run the same command again"};
  if (trial.status == TrialStatus::timeout)
    return {"did not end in time",
            "see " + log_of(trial) + R"(; if the run is only slow, set a longer "timeout")"};
  if (trial.status == TrialStatus::crashed) return {"crashed", undefined ? mend : explain};
  if (trial.failed_tests())
    return {"failed the project's tests", log_of(trial) + " shows which tests failed"};
  if (trial.tolerance_needed.value_or(1) >= 1e-3) {
    return {"gave another output than your own build",
            undefined ? mend : explain + R"(; if that line is no result, add it to "verify.ignore")"};
  }
  double needed = 0;
  for (const Trial& each : result.trials) {
    if (each.tolerance_needed.value_or(1) < 1e-3) needed = std::max(needed, *each.tolerance_needed);
  }
  return {
      "differed from your own build in the last digits",
      fmt::format("if those digits do not matter to you, run the same command again with --tolerance {:g}",
                  round_tolerance(needed))};
}

// If most trials failed, the verdict names the most common kind of failure.
std::optional<VerdictText> verdict_on_failures(const TuneResult& result) {
  std::map<std::string, std::vector<const Trial*>> by_cause;
  size_t failed = 0;
  size_t judged = 0;
  for (const Trial& trial : result.trials) {
    // A duplicate of a failed trial is neither another failure nor a success.
    judged += trial.status != TrialStatus::duplicate || trial.speedup ? 1 : 0;
    if (!is_rejected(trial)) continue;
    by_cause[failures_like(trial, result).cause].push_back(&trial);
    ++failed;
  }
  if (2 * failed <= judged) return std::nullopt;
  const auto& [cause, trials] =
      *std::ranges::max_element(by_cause, {}, [](const auto& each) { return each.second.size(); });
  const std::string others =
      failed > trials.size() ? fmt::format(", and {} failed otherwise", failed - trials.size()) : "";
  return VerdictText{
      "most-trials-failed",
      fmt::format("Most trials failed, so this says little of what could be gained: {} of {} {}{}.{}",
                  trials.size(), judged, cause, others,
                  result.nothing_built() ? " The lock is as it was." : ""),
      failures_like(*trials.front(), result).next};
}

std::optional<VerdictText> verdict_on_few_trials(const TuneResult& result) {
  const size_t count = result.trials.size();
  const Seconds budget = result.entry.settings.budget;
  const bool capped = result.most_trials && count + 2 > static_cast<size_t>(*result.most_trials);
  if (count >= std::min(fair_search, result.outlines) ||
      !(capped || count < 6 || result.elapsed > 0.4 * budget))
    return std::nullopt;
  const double factor =
      std::clamp(2.0 * fair_search / static_cast<double>(std::max<size_t>(count, 1)), 2.0, 10.0);
  return VerdictText{
      "few-trials",
      fmt::format("Too few trials to tell: {} only {}, and no gain was confirmed.",
                  capped ? "--trials allowed" : "the budget of " + format_duration(budget) + " bought",
                  counted(count, "trial")),
      capped ? "run the same command again without --trials" : with_budget(std::ceil(factor) * budget)};
}

}  // namespace

bool is_rejected(const Trial& trial) {
  return trial.status != TrialStatus::ok && trial.status != TrialStatus::duplicate && !trial.slower_than;
}

std::string log_of(const Trial& trial) { return ".autobuild/logs/" + trial_name(trial.number) + ".log"; }

std::string replay_of(const Trial& trial) { return fmt::format("autobuild replay {}", trial.number); }

std::string interval_of(const Confirmation& confirmation) {
  const size_t pairs = confirmation.baseline_costs.size();
  std::string runs = fmt::format("{} pairs of fresh runs", pairs);
  if (const std::optional<WholeTimes>& whole = confirmation.whole) {
    runs = counted(whole->baseline.size() + whole->finalist.size(), "whole run");
    if (pairs > 0) runs += fmt::format(" and {} pairs of its first part", pairs);
  }
  return fmt::format("95% interval {:.2f}× to {:.2f}×, from {}", confirmation.speedup.low,
                     confirmation.speedup.high, runs);
}

VerdictText verdict_text(const TuneResult& result) {
  const Speedup& speedup = result.entry.speedup;
  const Seconds budget = result.entry.settings.budget;
  const std::string interval = result.verdict.finalist ? interval_of(result.verdict.confirmation) : "";
  if (result.interruption) {
    return {"interrupted", "Interrupted. The trials so far are kept, and the lock is as it was.",
            "run the same command again to resume"};
  }
  if (result.entry.winner) {
    return {"confirmed",
            fmt::format("{:.2f}× faster than the project's own build ({}).", speedup.estimate, interval),
            result.entry.variant.empty() ? next_command(result.commands) : "autobuild plan"};
  }
  if (result.sampled && !result.sampled->failure.empty()) {
    return {"failed-on-full-input",
            "The sample's winner failed on the full input, so there is no build to recommend.",
            "keep your build, or tune on a larger sample or on the full input"};
  }
  if (const auto failed = std::ranges::find_if(result.trials, &Trial::failed_tests);
      failed != result.trials.end() && !result.verdict.finalist) {
    return {"failed-tests", "The faster builds failed the project's tests, so there is none to recommend.",
            failures_like(*failed, result).next};
  }
  if (const std::optional<VerdictText> failures = verdict_on_failures(result)) return *failures;
  if (result.lock_kept && result.previous->winner) {
    return {"lock-kept",
            "Nothing better was confirmed, and the lock's gain was neither confirmed nor ruled out.",
            "keep the lock; a larger --budget would tell more"};
  }
  // A finalist that looks faster lacked runs, however few the trials were.
  const bool looks_faster = result.verdict.finalist && speedup.low > 1;
  if (const std::optional<VerdictText> few = verdict_on_few_trials(result); few && !looks_faster) return *few;
  const bool in_doubt = speedup.high > 1.03 || result.elapsed > 0.7 * budget;
  const std::string next = result.diagnosis && !result.diagnosis->undefined_behaviour.empty()
                               ? "mend the undefined behaviour, and run the same command again"
                           : in_doubt ? "keep your build, or " + with_budget(4 * budget)
                                      : "keep your build as it is";
  if (!result.verdict.finalist)
    return {"none-faster", "No gain: no trial stayed ahead of the project's own build.", next};
  return {
      "not-confirmed",
      fmt::format("No gain confirmed. The finalist, trial {}, gave {:.2f}×{} ({}).", *result.verdict.finalist,
                  speedup.estimate,
                  result.sampled && !result.sampled->reached_full_input ? " on the sample" : "", interval),
      next};
}

}  // namespace autobuild
