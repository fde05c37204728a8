#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "datasets/store.hpp"
#include "selector/training.hpp"
#include "support/parallel.hpp"
#include "tuner/collection/collect.hpp"

namespace autobuild {
namespace {

std::vector<fs::path> sources_of(const Arguments& arguments) {
  if (arguments.paths.empty()) return {shipped_dataset()};
  return {arguments.paths.begin(), arguments.paths.end()};
}

}  // namespace

int collect_command(const Arguments& arguments) {
  const CollectOptions options{
      .folders = {arguments.paths.begin(), arguments.paths.end()},
      .dataset = arguments.output.empty() ? user_dataset() : fs::path(arguments.output),
      .workspace_base =
          arguments.workspace.empty() ? default_workspace_base() : fs::path(arguments.workspace),
      .jobs = arguments.jobs.value_or(usable_processors()),
      .configurations = static_cast<size_t>(arguments.configurations),
      .rounds = arguments.rounds,
      .seed = arguments.seed,
      .profile_only = arguments.profile_only};
  std::map<std::string, Words> by_status;
  const std::vector<Collected> programs = collect(options, *std::make_unique<Progress>());
  for (const Collected& each : programs) by_status[each.status].push_back(printable(each.program));
  if (arguments.json) {
    print_document({{"dataset", options.dataset}, {"programs", programs}});
  } else {
    for (const auto& [status, names] : by_status)
      print_section(status, {fmt::format("{}: {}", names.size(), join(at_most(names, 8), ", "))});
    print_section("dataset", {options.dataset});
  }
  return by_status.size() == 1 && by_status.contains("failed") ? 1 : 0;
}

int train_command(const Arguments& arguments) {
  const TrainingSummary summary =
      train_model(sources_of(arguments),
                  arguments.output.empty() ? user_model() : fs::absolute(arguments.output), arguments.seed);
  for (const std::string& warning : summary.warnings) tell("warning: " + warning);
  if (arguments.json) {
    print_document(summary);
    return 0;
  }
  print_section("Trained on", {fmt::format("{}, {}", counted(summary.info.programs, "program"),
                                           counted(summary.info.rows, "row"))});
  print_section("Kept", summary.info.kept);
  print_section("Dropped", {counted(summary.info.dropped.size(), "feature")});
  print_section("Model", {summary.model});
  return 0;
}

int eval_command(const Arguments& arguments) {
  const Evaluation evaluation = evaluate(sources_of(arguments), arguments.seed);
  for (const std::string& warning : evaluation.warnings) tell("warning: " + warning);
  if (arguments.json) {
    print_document(evaluation);
    return 0;
  }
  fmt::print("Speed-up on {} that the method had not seen (geometric means, {} folds)\n\n",
             counted(evaluation.programs, "program"), evaluation.folds);
  fmt::print("  {:<12}{:>10}{:>12}\n", "best of", "network", "fixed list");
  for (const auto& [picks, speedup] : evaluation.network) {
    fmt::print("  {:<12}{:>9.3f}×{:>11.3f}×\n", counted(picks, "pick"), speedup,
               evaluation.fixed_list.at(picks));
  }
  fmt::print("\n  The best of all that was measured gives {:.3f}×.\n", evaluation.oracle);
  return 0;
}

}  // namespace autobuild
