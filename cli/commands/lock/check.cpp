#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "cli/summaries/tune_summary.hpp"
#include "lock/check.hpp"
#include "lock/locked.hpp"

namespace autobuild {
namespace {

struct CheckArguments {
  bool json = false;
  ProjectArguments project;
  CiFiles ci_files;
  uint64_t seed = 1;
};

using Found = CheckResult::Outcome;
using State = Summary::Case::State;

struct Wording {
  const char* name;
  const char* headline;
  const char* next;
  std::array<State, 3> states;  // The states of the three JUnit cases: the build, the output and the gain.
};

const Wording& wording_of(Found found) {
  using enum Summary::Case::State;
  static constexpr std::array<Wording, 7> wordings{{
      {"holds", "The gain holds", "", {passed, passed, passed}},
      {"unproven",
       "The output is right, and the gain was neither confirmed nor ruled out",
       "a larger --budget or a quieter machine would tell more",
       {passed, passed, skipped}},
      {"no-gain", "Nothing to check: the tuning confirmed no gain", "", {skipped, skipped, skipped}},
      {"no-entry", "Nothing to check on this processor type", "", {skipped, skipped, skipped}},
      {"build-failed",
       "Failed: the locked configuration no longer builds",
       "mend what .autobuild/check/locked.log shows, or run `autobuild tune`",
       {failed, skipped, skipped}},
      {"wrong-output",
       "Failed: the locked build no longer does what the project's own does",
       "do not ship it; `autobuild tune` looks for the cause, and for a build that is right",
       {passed, failed, skipped}},
      {"gone", "Failed: the gain is gone", "autobuild tune", {passed, passed, failed}},
  }};
  return wordings.at(static_cast<size_t>(found));
}

Summary summary_of(const CheckResult& result) {
  const Wording& wording = wording_of(result.outcome);
  Summary summary{.command = "check",
                  .headline = wording.headline,
                  .next = wording.next,
                  .seconds = result.elapsed.count()};
  if (result.timing)
    summary.headline +=
        fmt::format(": {:.2f}× ({})", result.timing->speedup.estimate, interval_of(*result.timing));
  summary.headline += ".";
  summary.add("Processor", {result.type});
  if (result.entry && result.entry->winner) {
    summary.add("Lock", {fmt::format("{:.2f}× with {}", result.entry->speedup.estimate,
                                     printable(describe(result.entry->winner->configuration), 400))});
  }
  if (result.timing) {
    summary.add("Measured", {measured_line(*result.timing, result.entry->settings)});
    summary.add("Verified", {verified_line(result.coverage)});
  }
  summary.add("Cause", split(result.reason, "\n"));
  summary.add("Warning", result.warnings);
  for (size_t index = 0; const char* name : {"builds", "gives the same output", "is faster"})
    summary.cases.push_back({fmt::format("the locked configuration {}", name), wording.states.at(index++),
                             summary.headline + "\n" + result.reason + "\n" + join(result.warnings, "\n")});
  return summary;
}

Json document_of(const CheckResult& result) {
  const bool has_winner = result.entry && result.entry->winner;
  return {{"status", result.failed() ? "failed"
                     : has_winner    ? "passed"
                                     : "skipped"},
          {"outcome", wording_of(result.outcome).name},
          {"reason", result.reason},
          {"processor_type", result.type},
          {"speedup", result.timing ? Json(result.timing->speedup) : Json()},
          {"pairs", result.timing ? result.timing->baseline_costs.size() : 0},
          {"locked_speedup", has_winner ? Json(result.entry->speedup) : Json()},
          {"winner", has_winner ? Json(*result.entry->winner) : Json()},
          {"warnings", result.warnings}};
}

int check_command(const CheckArguments& arguments) {
  return with_ci_files(arguments.ci_files, "check", [&](Summary& summary) {
    CheckOptions options{.project = arguments.project.options(find_lock()), .seed = arguments.seed};
    if (arguments.project.budget) options.budget = options.project.settings.budget;
    const CheckResult result = check(options, *std::make_unique<Progress>());
    summary = summary_of(result);
    if (arguments.json) {
      for (const std::string& warning : result.warnings) tell("warning: " + warning);
      print_document(document_of(result));
    } else {
      print_summary(summary);
    }
    return result.failed() ? 1 : 0;
  });
}

}  // namespace

void add_check_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("check", "Rebuild from the lock, verify the output, and test that the gain holds",
                 "--budget 2m --junit autobuild.xml", check_command);
  arguments.project.add_budget(command, "The most wall time (default: the lock's)");
  arguments.project.add_variant(command, "Check what `tune --variant` found for this variant");
  add_ci_file_options(command, arguments.ci_files);
  arguments.project.workspace.add_to(command);
  add_seed_option(command, arguments.seed);
}

}  // namespace autobuild
