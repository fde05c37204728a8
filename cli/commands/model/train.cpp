#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "datasets/store.hpp"
#include "selector/training/training.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

struct TrainArguments {
  bool json = false;
  Words datasets;
  std::string output;
  bool force = false;
  uint64_t seed = 1;
};

int train_command(const TrainArguments& arguments) {
  std::vector<fs::path> sources(arguments.datasets.begin(), arguments.datasets.end());
  if (sources.empty()) sources = {shipped_dataset()};
  if (arguments.datasets.empty() && fs::exists(user_dataset())) sources.push_back(user_dataset());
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
    if (!summary.comparison) print_section("Held out", {"no rows are new, or too few to compare the models"});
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

}  // namespace

void add_train_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("train", "Fit a model to datasets", "rows/ --output model.json", train_command);
  command.add_option("--output,-o", arguments.output, "The model's file (default: the one that tune uses)")
      ->type_name("FILE");
  command.add_flag("--force", arguments.force, "Replace the model in use even if the new one does no better");
  command.add_option("datasets", arguments.datasets,
                     "Files or folders (default: the shipped data and your own)");
  add_seed_option(command, arguments.seed);
}

}  // namespace autobuild
