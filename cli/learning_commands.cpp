#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/evaluation_table.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "datasets/store.hpp"
#include "selector/training.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "tuner/cluster/spread.hpp"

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
  if (fs::exists(options.dataset) && !fs::is_directory(options.dataset))
    throw UsageError(fmt::format("--output must be a folder, and {} is a file", options.dataset.string()));
  if (options.rounds < 2 && !options.profile_only)
    tell("warning: one round gives no second set of runs, so these rows only train");
  std::map<std::string, Words> by_status;
  const std::vector<Collected> programs =
      arguments.slurm ? collect_on_cluster(options, cluster_options(arguments), *std::make_unique<Progress>())
                      : collect(options, *std::make_unique<Progress>());
  for (const Collected& each : programs) by_status[each.status].push_back(printable(each.program));
  if (arguments.json) {
    print_document({{"dataset", options.dataset}, {"programs", programs}});
  } else {
    for (const auto& [status, names] : by_status)
      print_section(status, {fmt::format("{}: {}", names.size(), join(at_most(names, 8), ", "))});
    if (by_status.contains("skipped"))
      print_section("note", {"the skipped have rows already; a program goes by its folder's name"});
    if (by_status.contains("failed")) print_section("reasons", {options.dataset / "failures"});
    print_section("dataset", {options.dataset});
  }
  return by_status.size() == 1 && by_status.contains("failed") ? 1 : 0;
}

int train_command(const Arguments& arguments) {
  std::vector<fs::path> sources = sources_of(arguments);
  if (arguments.paths.empty() && fs::exists(user_dataset())) sources.push_back(user_dataset());
  const fs::path output = arguments.output.empty() ? user_model() : fs::absolute(arguments.output);
  const TrainingSummary summary = arguments.output.empty() && !arguments.force
                                      ? train_successor(sources, default_model(), output, arguments.seed)
                                      : train_model(sources, output, arguments.seed);
  for (const std::string& warning : summary.warnings) tell("warning: " + warning);
  if (arguments.json) {
    print_document(summary);
    return 0;
  }
  if (const auto& comparison = summary.comparison) {
    print_section("Held out", {fmt::format("{}: {:.3f}× with the new model, {:.3f}× with the old",
                                           counted(comparison->programs, "program"), comparison->new_model,
                                           comparison->old_model)});
  }
  if (!summary.replaced) {
    print_section("Model", {summary.model.string() + " stays in use; --force replaces it"});
    return 0;
  }
  print_section("Trained on", {fmt::format("{}, {}", counted(summary.info.programs, "program"),
                                           counted(summary.info.rows, "row"))});
  print_section("Kept", summary.info.kept);
  print_section("Dropped", {counted(summary.info.dropped.size(), "feature")});
  print_section("Model", arguments.output.empty()
                             ? Words{summary.model, "is now in use; delete it to go back to the shipped one"}
                             : Words{summary.model});
  return 0;
}

int eval_command(const Arguments& arguments) {
  if (arguments.plans) return eval_plans_command(arguments);
  const Evaluation evaluation = evaluate(sources_of(arguments), arguments.test, arguments.seed);
  for (const std::string& warning : evaluation.warnings) tell("warning: " + warning);
  arguments.json ? print_document(evaluation) : print_evaluation(evaluation);
  return 0;
}

}  // namespace autobuild
