#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "tuner/replay.hpp"
#include "tuner/trials/journal.hpp"

namespace autobuild {
namespace {

struct ReplayArguments {
  bool json = false;
  ProjectArguments project;
  int trial = 0;
  bool explain = false;
};

int replay_command(const ReplayArguments& arguments) {
  const Replay result =
      replay(arguments.project.options(), arguments.trial, arguments.explain, *std::make_unique<Progress>());
  const bool ok = result.trial.status == TrialStatus::ok;
  if (arguments.json) {
    print_document({{"trial", result.trial},
                    {"tree", result.tree},
                    {"prefix", result.prefix},
                    {"log", result.log},
                    {"diagnosis", result.diagnosis ? Json(*result.diagnosis) : Json()}});
  } else {
    print_section("Trial", {describe(result.trial.configuration)});
    print_section("Result", {ok ? "ok" : result_of(result.trial)});
    if (result.diagnosis) print_section("Cause", diagnosis_lines(*result.diagnosis));
    print_section("Tree", {result.tree});
    print_section("Run", {result.prefix + " COMMAND"});
    print_section("Log", {result.log});
  }
  return ok ? 0 : 1;
}

}  // namespace

void add_replay_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("replay", "Build and run one trial of the last tuning again", "7 --explain", replay_command);
  command.add_option("trial", arguments.trial, "Its number")->required();
  command.add_flag("--explain", arguments.explain, "Find the flag and the file behind a wrong output");
  arguments.project.workspace.add_to(command);
}

}  // namespace autobuild
