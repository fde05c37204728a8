#include "cli/summaries/tune_summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "cli/summaries/tune_document.hpp"

namespace autobuild {
namespace {

Words workload_lines(const TuneResult& result) {
  Words lines;
  for (const double speedup : result.verdict.workload_speedups)
    lines.push_back(fmt::format("{:.2f}×  {}", speedup,
                                printable(result.entry.settings.workloads[lines.size()].run, 80)));
  return lines;
}

Words sample_lines(const std::optional<SampledSearch>& sampled) {
  if (!sampled) return {};
  Words lines{"searched on " + sampled->sample};
  if (sampled->reached_full_input)
    lines.push_back(fmt::format("the finalist gave {:.2f}× there; the verdict is from the full input",
                                sampled->speedup->estimate));
  return lines;
}

Words variant_lines(const LockEntry& entry) {
  const Values& values = entry.winner->values;
  if (values.empty()) return {};
  const Settings chosen = resolve(entry.settings, values);
  Values variables = chosen.env;
  std::erase_if(variables,
                [&](const auto& each) { return variable(each.first, entry.settings.env) == each.second; });
  const std::string command = join(split(describe(variables) + " " + chosen.launcher)) + " " + chosen.run;
  return {printable(describe(values), 400), "run it as: " + printable(trim(command), 400)};
}

Words worth_lines(const TuneResult& result) {
  Words lines;
  for (const auto& [choice, flags, factor, estimate] : result.contributions) {
    const std::string place = choice.file.empty() ? "" : " on " + printable(choice.file);
    if (factor || estimate)
      lines.push_back(fmt::format(
          "{:.2f}×  {}{}{}{}", factor.value_or(estimate.value_or(1)), printable(flags), place,
          choice.option == "level" && place.empty() ? ", over -O2" : "", factor ? "" : " (estimated)"));
  }
  const bool is_timed =
      std::ranges::any_of(result.contributions, [](const auto& each) { return each.factor.has_value(); });
  if (!lines.empty())
    lines.push_back(fmt::format("(what the winner loses without each, from {})",
                                is_timed ? "a few runs" : "the other trials"));
  return lines;
}

Words function_lines(const TuneResult& result) {
  Words lines;
  for (const auto& [name, before, after, reasons] : result.function_changes) {
    const auto time = [](double seconds) { return seconds > 0 ? format_time(Seconds(seconds)) : "none"; };
    lines.push_back(fmt::format("{:>7} to {:>7}  {}{}", time(before), time(after),
                                printable(name.substr(0, name.find('(', 1)), 50),
                                reasons.empty() ? "" : ": " + join(reasons, "; ")));
  }
  return lines;
}

Words part_lines(const TuneResult& result) {
  if (!result.part) return {};
  Words lines{fmt::format("the trials ran the first {} of the job{}", format_time(Seconds(result.part->stop)),
                          result.verdict.finalist ? "; the finalist ran and was verified whole" : "")};
  const Confirmation& confirmation = result.verdict.confirmation;
  if (confirmation.whole && !confirmation.baseline_costs.empty())
    lines.push_back(
        fmt::format("the finalist gave {:.2f}× on that part", confirmation.whole->of_part.estimate));
  return lines;
}

Words no_profile_lines(const TuneResult& result) {
  if (!result.best_without_profile) return {};
  const Trial& trial = result.trials.at(*result.best_without_profile - 1);
  Words lines = flag_lines(result.flags_without_profile, trial.configuration);
  // The best of the search's rough figures is too high, so it may exceed the winner's confirmed one.
  const std::string speed =
      trial.speedup < result.entry.speedup.estimate ? "about " + result_of(trial) : "perhaps as fast";
  lines.insert(lines.begin(), fmt::format("{} (trial {}, not confirmed), from {} with", speed, trial.number,
                                          trial.configuration.toolchain));
  return lines;
}

Words rejected_lines(const TuneResult& result) {
  std::map<std::string, Words> numbers;
  Words reasons;
  const Trial* first = nullptr;
  std::optional<double> tolerance;
  for (const Trial& trial : result.trials) {
    if (!is_rejected(trial)) continue;
    if (first == nullptr) first = &trial;
    if (!numbers.contains(result_of(trial))) reasons.push_back(result_of(trial));
    numbers[result_of(trial)].push_back(std::to_string(trial.number));
    if (trial.tolerance_needed && *trial.tolerance_needed < 1e-3)
      tolerance = std::max(tolerance, trial.tolerance_needed);
  }
  for (std::string& reason : reasons)
    reason = fmt::format("trial {}: {}", join(numbers[reason], ", "), reason);
  Words lines = at_most(reasons, 5);
  if (tolerance)
    lines.push_back(fmt::format("if those last digits do not matter to you, pass --tolerance {:g}",
                                round_tolerance(*tolerance)));
  if (first != nullptr)
    lines.push_back(fmt::format("see {}, or run `{}`", log_of(*first), replay_of(*first)));
  return lines;
}

std::string trials_line(const TuneResult& result) {
  std::map<TrialStatus, int> counts;
  int stopped = 0;
  for (const Trial& trial : result.trials) ++(trial.slower_than ? stopped : counts[trial.status]);
  Words parts;
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(status)));
  if (stopped > 0) parts.push_back(fmt::format("{} stopped as too slow", stopped));
  if (result.resumed > 0) parts.push_back(fmt::format("{} from the last tuning", result.resumed));
  return fmt::format("{} in {}{}", result.trials.size(), format_duration(result.elapsed),
                     parts.empty() ? "" : " (" + join(parts, ", ") + ")");
}

Words tests_lines(const TuneResult& result) {
  const std::string tests = printable(result.entry.settings.verify.tests);
  if (!result.suggested_tests.empty()) {
    return {fmt::format(R"(to have the winner pass your tests too, add "verify": {{"tests": {}}} to {})",
                        printable(dump_json(result.suggested_tests)), settings_file)};
  }
  if (tests.empty() || !result.entry.winner) return {};
  return {result.tests_required ? "the winner passes `" + tests + "`"
                                : "`" + tests + "` fails on your own build, so it was not run on the winner"};
}

std::string reach_line(const Profile& profile) {
  if (profile.reach.blocks == 0) return "how much of the code the workload runs was not measured";
  return fmt::format("the workload ran {:.0f}% of the code ({} of {} basic blocks)",
                     100 * reached_share(profile.reach), profile.reach.reached, profile.reach.blocks);
}

Words left_out_lines(const TuneResult& result) {
  Words lines;
  for (const auto& [name, reason] : result.dropped) {
    const auto tells_it = [&, &reason = reason](const Trial& trial) {
      return contains(trial.reason, reason);
    };
    lines.push_back(name + ": " +
                    (std::ranges::any_of(result.trials, tells_it) ? "it cannot build the project" : reason));
  }
  if (!result.withheld.empty())
    lines.push_back(counted(result.withheld.size(), "option") +
                    " that the program could notice; --dry-run lists them");
  return lines;
}

std::string lock_line(const TuneResult& result) {
  if (result.lock_kept) return fmt::format("{} is as it was, for {}", lock_file, subject_of(result.entry));
  const auto& winner = result.entry.winner;
  const bool profiles = winner && !winner->profile.empty();
  const bool renewed = winner && result.locked_trial && result.verdict.finalist == result.locked_trial;
  return fmt::format("{}{}, for {}{}", lock_file, profiles ? fmt::format(" and {}/", profiles_folder) : "",
                     subject_of(result.entry),
                     renewed ? " (the same configuration, brought up to date)"
                     : result.previous && result.previous->winner
                         ? " (replaces its earlier winner, so export again if you did)"
                         : "");
}

// The JUnit cases. A rejected trial is shown as skipped, since it is no failure of the CI job.
std::vector<Summary::Case> cases_of(const TuneResult& result) {
  using State = Summary::Case::State;
  std::vector<Summary::Case> cases{
      {"tune", result.interruption ? State::failed : State::passed, verdict_text(result).headline}};
  for (const Trial& trial : result.trials) {
    cases.push_back({fmt::format("trial {}: {}", trial.number, describe(trial.configuration)),
                     is_rejected(trial) ? State::skipped : State::passed, result_of(trial)});
  }
  return cases;
}

}  // namespace

std::string measured_line(const Confirmation& confirmation, const Settings& settings) {
  const Vector befores = figures_of(confirmation, true, settings);
  const double before = median(befores);
  const double after = median(figures_of(confirmation, false, settings));
  if (settings.metric) return fmt::format("your metric went from {:.4g} to {:.4g} (medians)", before, after);
  return fmt::format("{} before, {} after ({}{})", format_time(Seconds(before)), format_time(Seconds(after)),
                     befores.size() > 1 ? "medians" : "one run each",
                     settings.workloads.size() > 1 ? " of the workloads' weighted mean" : "");
}

std::string verified_line(const Coverage& coverage) {
  if (!coverage.verified) return "only the exit status (--unverified)";
  const Tolerance& tolerance = coverage.tolerance;
  const std::string how = coverage.by_checker ? ""
                          : tolerance.any()   ? fmt::format(", within {:g} relative or {:g} absolute",
                                                            tolerance.relative, tolerance.absolute)
                          : coverage.open_rounding.empty() ? ", exactly"
                                                           : "";
  const std::string rounding =
      coverage.open_rounding.empty() ? "" : "; the same up to rounding, as " + coverage.open_rounding;
  return fmt::format("exit status, {}{}, on every whole run{}", join(at_most(coverage.compared, 5), ", "),
                     how, rounding);
}

Summary tune_summary(const TuneResult& result) {
  Summary summary{.command = "tune",
                  .headline = verdict_text(result).headline,
                  .next = verdict_text(result).next,
                  .cases = cases_of(result),
                  .seconds = result.elapsed.count()};
  if (const auto& winner = result.entry.winner) {
    summary.add("Variant", variant_lines(result.entry));
    if (!is_foreign(result.entry.settings, winner->values)) {
      summary.add("Compiler",
                  {fmt::format("{} ({})", winner->configuration.toolchain, winner->compiler_version)});
      summary.add("Flags", flag_lines(winner->flags, winner->configuration));
    }
    summary.add("Worth", worth_lines(result));
    summary.add("Functions", function_lines(result));
    summary.add("No profile", no_profile_lines(result));
  }
  if (const Confirmation& confirmation = result.verdict.confirmation; confirmation.was_timed()) {
    Words lines{measured_line(confirmation, result.entry.settings)};
    if (!confirmation.confirmed) lines.push_back("which may be noise (" + interval_of(confirmation) + ")");
    summary.add("Measured", lines);
  }
  summary.add("Part", part_lines(result));
  summary.add("Sample", sample_lines(result.sampled));
  summary.add("Workloads", workload_lines(result));
  if (!result.interruption) summary.add("Verified", {verified_line(result.coverage)});
  summary.add("Masked", at_most(result.coverage.masked, 6));
  summary.add("Tests", tests_lines(result));
  summary.add("Reached", {reach_line(result.profile)});
  summary.add("Profiled", {"with " + join(result.profile.sources, ", ") +
                           (result.profile.missing.contains("papi") ? " (no hardware counters)" : "")});
  summary.add("Trials", {trials_line(result)});
  summary.add("Rejected", rejected_lines(result));
  if (result.diagnosis) summary.add("Cause", diagnosis_lines(*result.diagnosis));
  summary.add("Left out", left_out_lines(result));
  if (!result.interruption && !result.nothing_built()) summary.add("Lock", {lock_line(result)});
  return summary;
}

}  // namespace autobuild
