#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/ci_files.hpp"
#include "cli/cluster_summary.hpp"
#include "cli/commands.hpp"
#include "cli/forecast.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/tune_summary.hpp"
#include "tuner/journal.hpp"
#include "tuner/replay.hpp"

namespace autobuild {

namespace {

int tune_and_tell(const Arguments& arguments, Summary& summary) {
  const TuneOptions options{project_options(arguments), arguments.model, arguments.trials, arguments.seed,
                            arguments.results};
  if (arguments.slurm) {
    const auto tunings =
        tune_on_cluster(options.project, cluster_options(arguments), *std::make_unique<Progress>());
    summary = cluster_summary(tunings);
    arguments.json ? print_document(cluster_document(tunings)) : print_summary(summary);
    return std::ranges::all_of(tunings, [](const PlacedTuning& each) { return each.error.empty(); }) ? 0 : 1;
  }
  const TuneResult result = tune(options, *std::make_unique<Progress>(options.project.settings.budget));
  summary = tune_summary(result);
  const Json document = tune_document(result);
  if (options.results.empty()) keep_for_report(options.project.root, summary, document);
  arguments.json ? print_document(document) : print_summary(summary);
  return result.interruption ? 128 + result.interruption->signal : 0;
}

}  // namespace

int tune_command(const Arguments& arguments) {
  if (!arguments.dry_run)
    return with_ci_files(arguments, "tune",
                         [&](Summary& summary) { return tune_and_tell(arguments, summary); });
  const Forecast forecast =
      dry_run({project_options(arguments), arguments.model, arguments.trials, arguments.seed},
              *std::make_unique<Progress>());
  arguments.json ? print_document(forecast_document(forecast)) : print_forecast(forecast);
  return 0;
}

int replay_command(const Arguments& arguments) {
  const Replay result =
      replay(project_options(arguments), arguments.trial, arguments.explain, *std::make_unique<Progress>());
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

}  // namespace autobuild
