
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "cli/report/report.hpp"
#include "cli/summaries/cluster_summary.hpp"
#include "cli/summaries/forecast.hpp"
#include "cli/summaries/tune_document.hpp"
#include "cli/summaries/tune_summary.hpp"

namespace autobuild {
namespace {

struct TuneArguments {
  bool json = false;
  ProjectArguments project;
  std::string model;
  std::optional<int> trials;
  bool dry_run = false;
  uint64_t seed = 1;
  CiFiles ci_files;
  ClusterArguments cluster;
  std::optional<int> places;
  std::string results;
  std::string shared_search;
};

int tune_and_tell(const TuneArguments& arguments, Summary& summary) {
  const TuneOptions options{arguments.project.options(),
                            arguments.model,
                            arguments.trials,
                            arguments.seed,
                            arguments.results,
                            {arguments.places, arguments.shared_search, arguments.results}};
  if (arguments.cluster.slurm) {
    const auto tunings =
        tune_on_cluster(options.project, arguments.cluster.options(arguments.project.workspace),
                        *std::make_unique<Progress>());
    summary = cluster_summary(tunings);
    arguments.json ? print_document(cluster_document(tunings)) : print_summary(summary);
    return std::ranges::all_of(tunings, [](const PlacedTuning& each) { return each.error.empty(); }) ? 0 : 1;
  }
  const TuneResult result = tune(options, *std::make_unique<Progress>(options.project.settings.budget));
  if (result.only_helped) {
    print_document({{"status", "helped"}});
    return 0;
  }
  summary = tune_summary(result);
  const Json document = tune_document(result);
  if (options.results.empty()) keep_for_report(options.project.root, summary, document);
  arguments.json ? print_document(document) : print_summary(summary);
  return result.interruption ? 128 + result.interruption->signal : 0;
}

int tune_command(const TuneArguments& arguments) {
  if (!arguments.dry_run)
    return with_ci_files(arguments.ci_files, "tune",
                         [&](Summary& summary) { return tune_and_tell(arguments, summary); });
  const Forecast forecast =
      dry_run({arguments.project.options(), arguments.model, arguments.trials, arguments.seed},
              *std::make_unique<Progress>());
  arguments.json ? print_document(forecast_document(forecast)) : print_forecast(forecast);
  return 0;
}

}  // namespace

void add_tune_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("tune", "Find, verify and confirm a faster build of this project",
                 R"(--run "./app input" --budget 2m)", tune_command);
  arguments.project.add_settings(command);
  add_model_option(command, arguments.model);
  arguments.project.add_budget(command, "Wall time for it all (default: 10m)");
  command.add_option("--trials", arguments.trials, "The most configurations to try")->check(between(0, 1000));
  command
      .add_option("--places", arguments.places,
                  "Trials at once (default: as many as do not disturb each other)")
      ->check(between(1, 1024));
  command
      .add_option("--sample", arguments.project.sample,
                  "Search on this share of the matrix, or on this smaller command")
      ->type_name("0.1|CMD");
  add_sampler_option(command, arguments.project.sampler);
  arguments.project.add_variant(command,
                                "Tune flags for this variant alone, which `plan` and `run` then use for it");
  arguments.project.add_verification(command);
  command.add_flag("--dry-run", arguments.dry_run,
                   "List the options and how the budget will be spent, and try nothing");
  add_seed_option(command, arguments.seed);
  add_ci_file_options(command, arguments.ci_files);
  arguments.cluster.add_to(command, "Tune on each partition of a Slurm cluster, into one lock")
      ->excludes("--dry-run");
  command.add_option("--nodes", arguments.cluster.nodes, "Spread each tuning's trials over this many nodes")
      ->check(between(1, 1024))
      ->needs("--slurm");
  // These hidden options are for the tasks that --slurm starts.
  command.add_option("--results", arguments.results)->group("");
  command.add_option("--shared-search", arguments.shared_search)->group("");
}

}  // namespace autobuild
