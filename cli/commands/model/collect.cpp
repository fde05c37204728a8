#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "datasets/store.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "tuner/collect/configuration_choice.hpp"
#include "tuner/slurm/cluster_tuning.hpp"

namespace autobuild {
namespace {

struct CollectArguments {
  bool json = false;
  Words folders;
  std::string output;
  int configurations = 36;
  std::optional<int> refinements;
  int rounds = 10;
  bool profile_only = false;
  WorkspaceArguments workspace;
  uint64_t seed = 1;
  ClusterArguments cluster;
};

size_t refinements_of(const CollectArguments& arguments) {
  if (!arguments.refinements)
    return 3 * std::max(arguments.configurations - static_cast<int>(common_count), 0) / 4;
  if (*arguments.refinements > 0 && arguments.configurations - *arguments.refinements < standard_recipe_count)
    throw UsageError(fmt::format(
        "--refinements must leave {} of the {} --configurations for the standard recipes, which they refine",
        standard_recipe_count, arguments.configurations));
  return *arguments.refinements;
}

int collect_command(const CollectArguments& arguments) {
  const CollectOptions options{
      .folders = {arguments.folders.begin(), arguments.folders.end()},
      .dataset = arguments.output.empty() ? user_dataset() : fs::path(arguments.output),
      .workspace_base = arguments.workspace.base(),
      .jobs = arguments.workspace.jobs.value_or(usable_processors()),
      .configurations = static_cast<size_t>(arguments.configurations),
      .refinements = refinements_of(arguments),
      .rounds = arguments.rounds,
      .seed = arguments.seed,
      .profile_only = arguments.profile_only};
  if (fs::exists(options.dataset) && !fs::is_directory(options.dataset))
    throw UsageError(fmt::format("--output must be a folder, and {} is a file", options.dataset.string()));
  if (options.rounds < 2 && !options.profile_only)
    tell("warning: one round gives no second set of runs, so these rows only train");
  std::map<std::string, Words> by_status;
  const std::vector<Collected> programs =
      arguments.cluster.slurm ? collect_on_cluster(options, arguments.cluster.options(arguments.workspace),
                                                   *std::make_unique<Progress>())
                              : collect(options, *std::make_unique<Progress>());
  for (const Collected& each : programs) by_status[each.status].push_back(printable(each.program));
  if (arguments.json) {
    print_document({{"dataset", options.dataset}, {"programs", programs}});
  } else {
    for (const auto& [status, names] : by_status)
      print_section(status, {fmt::format("{}: {}", names.size(), join(at_most(names, 8), ", "))});
    if (by_status.contains("skipped"))
      print_section("note",
                    {"skipped programs have rows already; a program is identified by its folder's name"});
    if (by_status.contains("failed")) print_section("reasons", {options.dataset / "failures"});
    print_section("dataset", {options.dataset});
  }
  return by_status.size() == 1 && by_status.contains("failed") ? 1 : 0;
}

}  // namespace

void add_collect_command(Parser& parser) {
  const auto [command, arguments] = parser.add("collect", "Measure many projects into a dataset",
                                               "projects/ --output rows/", collect_command);
  command.add_option("folders", arguments.folders, "Projects with an autobuild.json, or folders of them")
      ->required();
  command.add_option("--output,-o", arguments.output, "The dataset's folder (default: your own)")
      ->type_name("DIR");
  command
      .add_option("--configurations", arguments.configurations,
                  "For each project: 32 common ones, then refinements and the least certain (default: 36)")
      ->check(between(1, 1000));
  command
      .add_option("--refinements", arguments.refinements,
                  "How many of those refine a recipe (default: three quarters of those beyond 32)")
      ->check(between(0, 1000));
  command.add_option("--rounds", arguments.rounds, "Timed runs of each, in two sets (default: 10)")
      ->check(between(1, 1000));
  command.add_flag("--profile-only", arguments.profile_only, "Only add features to existing timings");
  arguments.workspace.add_to(command);
  add_seed_option(command, arguments.seed);
  arguments.cluster.add_to(command, "Spread the projects over Slurm job arrays");
}

}  // namespace autobuild
