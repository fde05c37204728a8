#include "cli/tune_summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/output.hpp"
#include "tuner/journal.hpp"
#include "tuner/workshop.hpp"

namespace autobuild {
namespace {

bool is_rejected(const Trial& trial) {
  return trial.status != TrialStatus::ok && trial.status != TrialStatus::duplicate && !trial.slower_than;
}

std::string log_of(const Trial& trial) { return ".autobuild/logs/" + trial_name(trial.number) + ".log"; }

std::string replay_of(const Trial& trial) { return fmt::format("autobuild replay {}", trial.number); }

std::string next_command(const BuildCommands& commands) {
  const auto through_exec = [](const std::string& command) {
    const bool simple = command.find_first_of("&|;<>()`\n") == std::string::npos &&
                        !contains(split(command)[0], "=") && !command.starts_with("cd ");
    return "autobuild exec -- " + (simple ? command : "sh -c " + shell_quote(command));
  };
  Words steps;
  if (!commands.clean.empty()) steps.push_back(commands.clean);
  if (!commands.reconfigure.empty()) steps.push_back(through_exec(commands.reconfigure));
  steps.push_back(through_exec(commands.build));
  return join(steps, " && ");
}

std::string headline(const TuneResult& result) {
  const Speedup& speedup = result.entry.speedup;
  const std::string interval =
      fmt::format("95% interval {:.2f}× to {:.2f}×, from {} pairs of fresh runs", speedup.low, speedup.high,
                  result.verdict.confirmation.baseline_costs.size());
  if (result.interruption) return "Interrupted. The trials so far are kept, and the lock is as it was.";
  if (result.entry.winner)
    return fmt::format("{:.2f}× faster than the project's own build ({}).", speedup.estimate, interval);
  if (result.verdict.finalist) {
    return fmt::format("No gain confirmed. The finalist, trial {}, gave {:.2f}× ({}).",
                       *result.verdict.finalist, speedup.estimate, interval);
  }
  if (result.nothing_built()) return "No gain: no trial could be built. The lock is as it was.";
  return "No gain: no trial stayed ahead of the project's own build.";
}

Words measured_lines(const TuneResult& result) {
  const Confirmation& confirmation = result.verdict.confirmation;
  if (!result.verdict.finalist) return {};
  const double before = median(confirmation.baseline_costs);
  const double after = median(confirmation.finalist_costs);
  if (const auto& metric = result.entry.settings.metric) {
    const double power = metric->higher_is_better ? -1 : 1;
    return {fmt::format("your metric went from {:.4g} to {:.4g} (medians)", std::pow(before, power),
                        std::pow(after, power))};
  }
  return {fmt::format("{} before, {} after (medians{})", format_time(Seconds(before)),
                      format_time(Seconds(after)),
                      result.verdict.workload_speedups.empty() ? "" : " of the workloads' weighted mean")};
}

Words workload_lines(const TuneResult& result) {
  Words lines;
  for (const double speedup : result.verdict.workload_speedups)
    lines.push_back(fmt::format("{:.2f}×  {}", speedup,
                                printable(result.entry.settings.workloads[lines.size()].run, 80)));
  return lines;
}

Words worth_lines(const TuneResult& result) {
  Words lines;
  for (const auto& [choice, flags, factor] : result.worths) {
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

std::string verified_line(const Coverage& coverage) {
  if (!coverage.verified) return "only the exit status (--unverified)";
  const Tolerance& tolerance = coverage.tolerance;
  const std::string how = coverage.by_checker ? ""
                          : tolerance.any()   ? fmt::format(", within {:g} relative or {:g} absolute",
                                                            tolerance.relative, tolerance.absolute)
                                              : ", exactly";
  return fmt::format("exit status, {}{}, on every run", join(at_most(coverage.compared, 5), ", "), how);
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

std::string next_line(const TuneResult& result) {
  if (result.interruption) return "run the same command again to resume";
  if (result.entry.winner) return next_command(result.commands);
  if (result.nothing_built())
    return "mend what " + log_of(result.trials.front()) + " shows, and run the same command again";
  if (result.diagnosis && !result.diagnosis->undefined_behaviour.empty())
    return "mend the undefined behaviour, and run the same command again";
  const bool in_doubt =
      result.entry.speedup.high > 1.03 || result.elapsed > 0.7 * result.entry.settings.budget;
  return in_doubt ? "keep your build, or run the same command again with --budget " +
                        format_duration(4 * result.entry.settings.budget)
                  : "keep your build as it is";
}

}  // namespace

void print_summary(const TuneResult& result) {
  fmt::print("\n{}\n\n", headline(result));
  if (const auto& winner = result.entry.winner) {
    print_section("Compiler",
                  {fmt::format("{} ({})", winner->configuration.toolchain, winner->compiler_version)});
    print_section("Flags", flag_lines(winner->flags, winner->configuration));
    print_section("Worth", worth_lines(result));
    print_section("No profile", no_profile_lines(result));
  }
  print_section("Measured", measured_lines(result));
  print_section("Workloads", workload_lines(result));
  print_section("Verified", {verified_line(result.coverage)});
  print_section("Masked", at_most(result.coverage.masked, 6));
  print_section("Profiled", {"with " + join(result.profile.sources, ", ") +
                             (result.profile.missing.contains("papi") ? " (no hardware counters)" : "")});
  print_section("Trials", {trials_line(result)});
  print_section("Rejected", rejected_lines(result));
  if (result.diagnosis) print_section("Cause", diagnosis_lines(*result.diagnosis));
  Words dropped;
  for (const auto& [name, reason] : result.dropped) dropped.push_back(name + ": " + reason);
  print_section("Left out", dropped);
  if (!result.interruption && !result.nothing_built()) {
    const bool profiles = result.entry.winner && !result.entry.winner->profile.empty();
    print_section("Lock",
                  {fmt::format("{}{}, for {}", lock_file,
                               profiles ? fmt::format(" and {}/", profiles_folder) : "", result.entry.type)});
  }
  fmt::print("\nNext: {}\n", next_line(result));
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
  Json worths = Json::array();
  for (const auto& [choice, flags, factor] : result.worths) {
    worths.push_back({{"option", choice.option},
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
      {"speedup", result.entry.speedup},
      {"winner", result.entry.winner ? Json(*result.entry.winner) : Json()},
      {"finalist", result.verdict.finalist ? Json(*result.verdict.finalist) : Json()},
      {"worth", worths},
      {"without_profile", plain ? Json{{"trial", *plain}, {"flags", result.flags_without_profile}} : Json()},
      {"workloads", workloads},
      {"diagnosis", result.diagnosis ? Json(*result.diagnosis) : Json()},
      {"pairs", confirmation.baseline_costs.size()},
      {"processor", result.entry.processor},
      {"counters", counters_document(result.profile)},
      {"verification",
       {{"verified", coverage.verified}, {"compared", coverage.compared}, {"masked", coverage.masked}}},
      {"baseline", {{"seconds", result.baseline_seconds}}},
      {"trials", trials},
      {"resumed", result.resumed},
      {"dropped", result.dropped},
      {"seconds",
       {{"total", result.elapsed.count()},
        {"building", result.accounts.building.count()},
        {"running", result.accounts.running.count()}}},
      {"next", next_line(result)}};
}

}  // namespace autobuild
