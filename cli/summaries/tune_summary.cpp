#include "cli/summaries/tune_summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "tuner/trials/journal.hpp"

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

Json sample_document(const std::optional<SampledSearch>& sampled) {
  if (!sampled) return {};
  return {{"description", sampled->sample},
          {"speedup", sampled->speedup ? Json(*sampled->speedup) : Json()},
          {"reached_full_input", sampled->reached_full_input}};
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
  for (const auto& [choice, flags, factor] : result.contributions) {
    const std::string place = choice.file.empty() ? "" : " on " + printable(choice.file);
    if (factor)
      lines.push_back(fmt::format("{:.2f}×  {}{}{}", *factor, printable(flags), place,
                                  choice.option == "level" && place.empty() ? ", over -O2" : ""));
  }
  if (!lines.empty()) lines.emplace_back("(what the winner loses without each, from a few runs)");
  return lines;
}

Words no_profile_lines(const TuneResult& result) {
  if (!result.best_without_profile) return {};
  const Trial& trial = result.trials.at(*result.best_without_profile - 1);
  Words lines = flag_lines(result.flags_without_profile, trial.configuration);
  lines.insert(lines.begin(), fmt::format("about {} (trial {}, not confirmed), from {} with",
                                          result_of(trial), trial.number, trial.configuration.toolchain));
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

double reached_share(const CodeReach& reach) {
  return static_cast<double>(reach.reached) / static_cast<double>(reach.blocks);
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
  if (result.lock_kept) return fmt::format("{} is as it was, for {}", lock_file, result.entry.type);
  const auto& winner = result.entry.winner;
  const bool profiles = winner && !winner->profile.empty();
  const bool renewed = winner && result.locked_trial && result.verdict.finalist == result.locked_trial;
  return fmt::format("{}{}, for {}{}", lock_file, profiles ? fmt::format(" and {}/", profiles_folder) : "",
                     result.entry.type,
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

Json profile_document(const Profile& profile) {
  constexpr size_t most_functions = 12;
  Json document{{"features", profile.features.values}, {"functions", Json::array()}};
  for (const auto& [name, file, share] : profile.functions) {
    if (document["functions"].size() < most_functions)
      document["functions"].push_back({{"name", printable(name, 400)}, {"file", file}, {"share", share}});
  }
  return document;
}

// Turns costs back into the figures that the user knows: seconds, or their own metric.
Vector figures_of(Vector costs, const Settings& settings) {
  if (settings.metric && settings.metric->higher_is_better) {
    for (double& cost : costs) cost = 1 / cost;
  }
  return costs;
}

}  // namespace

std::string measured_line(const Confirmation& confirmation, const Settings& settings) {
  const double before = median(figures_of(confirmation.baseline_costs, settings));
  const double after = median(figures_of(confirmation.finalist_costs, settings));
  if (settings.metric) return fmt::format("your metric went from {:.4g} to {:.4g} (medians)", before, after);
  return fmt::format("{} before, {} after (medians{})", format_time(Seconds(before)),
                     format_time(Seconds(after)),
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
  return fmt::format("exit status, {}{}, on every run{}", join(at_most(coverage.compared, 5), ", "), how,
                     rounding);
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
    summary.add("No profile", no_profile_lines(result));
  }
  if (const Confirmation& confirmation = result.verdict.confirmation; !confirmation.baseline_costs.empty()) {
    Words lines{measured_line(confirmation, result.entry.settings)};
    if (!confirmation.confirmed) lines.push_back("which may be noise (" + interval_of(confirmation) + ")");
    summary.add("Measured", lines);
  }
  summary.add("Sample", sample_lines(result.sampled));
  summary.add("Workloads", workload_lines(result));
  summary.add("Verified", {verified_line(result.coverage)});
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

Json tune_document(const TuneResult& result) {
  const Coverage& coverage = result.coverage;
  const Confirmation& confirmation = result.verdict.confirmation;
  Json trials = Json::array();
  for (const Trial& trial : result.trials) {
    Json& json = trials.emplace_back(trial);
    json["log"] = log_of(trial);
    json["reproduce"] = replay_of(trial);
  }
  Json contributions = Json::array();
  for (const auto& [choice, flags, factor] : result.contributions) {
    contributions.push_back({{"option", choice.option},
                             {"value", choice.value},
                             {"file", choice.file.empty() ? Json() : Json(choice.file)},
                             {"flags", flags},
                             {"factor", factor ? Json(*factor) : Json()}});
  }
  Json workloads = Json::array();
  for (const double speedup : result.verdict.workload_speedups) {
    const WeightedRun& workload = result.entry.settings.workloads[workloads.size()];
    workloads.push_back({{"run", workload.run}, {"weight", workload.weight}, {"speedup", speedup}});
  }
  const auto& plain = result.best_without_profile;
  return {
      {"status", result.interruption   ? "interrupted"
                 : result.entry.winner ? "improved"
                                       : "no-gain"},
      {"reason", verdict_text(result).reason},
      {"speedup", result.entry.speedup},
      {"winner", result.entry.winner ? Json(*result.entry.winner) : Json()},
      {"finalist", result.verdict.finalist ? Json(*result.verdict.finalist) : Json()},
      {"worth", contributions},
      {"without_profile", plain ? Json{{"trial", *plain}, {"flags", result.flags_without_profile}} : Json()},
      {"workloads", workloads},
      {"sample", sample_document(result.sampled)},
      {"diagnosis", result.diagnosis ? Json(*result.diagnosis) : Json()},
      {"pairs", confirmation.baseline_costs.size()},
      {"confirmation",
       {{"unit", result.entry.settings.metric ? "metric" : "seconds"},
        {"baseline", figures_of(confirmation.baseline_costs, result.entry.settings)},
        {"finalist", figures_of(confirmation.finalist_costs, result.entry.settings)}}},
      {"lock",
       {{"changed", !result.interruption && !result.nothing_built() && !result.lock_kept},
        {"trial", result.locked_trial ? Json(*result.locked_trial) : Json()}}},
      {"processor", result.entry.processor},
      {"profile", profile_document(result.profile)},
      {"counters", counters_document(result.profile)},
      {"verification",
       {{"verified", coverage.verified},
        {"compared", coverage.compared},
        {"masked", coverage.masked},
        {"up_to_rounding",
         coverage.tolerance.any() || coverage.by_checker || !coverage.open_rounding.empty()},
        {"reached", result.profile.reach.blocks > 0 ? Json(reached_share(result.profile.reach)) : Json()},
        {"suggested_tests", result.suggested_tests.empty() ? Json() : Json(result.suggested_tests)}}},
      {"baseline", {{"seconds", result.baseline_seconds}}},
      {"trials", trials},
      {"resumed", result.resumed},
      {"dropped", result.dropped},
      {"withheld", result.withheld},
      {"seconds",
       {{"total", result.elapsed.count()},
        {"building", result.accounts.building.count()},
        {"running", result.accounts.running.count()}}},
      {"next", verdict_text(result).next}};
}

}  // namespace autobuild
