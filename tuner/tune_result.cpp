#include "tuner/tune_result.hpp"

#include <cmath>

namespace autobuild {

TuneResult baseline_findings(const PreparedProject& project, const ProjectTests& tests) {
  const Examiner& examiner = project.verified.value();
  const bool names_tests = !project.settings.verify.tests.empty();
  return {.entry = {.type = project.baseline.processor.type(),
                    .processor = project.baseline.processor,
                    .verified = examiner.coverage().verified,
                    .settings = project.settings},
          .tests_required = tests.are_required(),
.suggested_tests = names_tests ? "" : find_test_command(project.workspace->tree_of(baseline_slot)),
          .coverage = examiner.coverage(),
          .commands = project.builder->commands(),
          .baseline_seconds = examiner.first_seconds()};
}

void explain_winner(const Toolbox& toolbox, const Workshop& workshop, TuneResult& result) {
  const Configuration& winner = result.entry.winner->configuration;
  const Abilities& abilities = toolbox.usable.at(winner.toolchain);
  for (const auto& [choice, factor] : result.verdict.worths) {
    result.worths.push_back({choice, abilities.flag_for(choice), factor});
    if (choice.option.starts_with(variant_option))
      result.entry.winner->worths[choice.option.substr(variant_option.size())] =
          std::round(100 * factor) / 100;
  }
  for (const Choice& choice : winner.choices()) {
    if (std::ranges::count(result.worths, choice, &FlagWorth::choice) == 0)
      result.worths.push_back({choice, abilities.flag_for(choice), {}});
  }
  const auto needs_profile = [](const Configuration& each) { return each.has("pgo") || each.has("bolt"); };
  double best = 1;
  for (const Trial& trial : result.trials) {
    if (!needs_profile(winner) || needs_profile(trial.configuration) || trial.status != TrialStatus::ok)
      continue;
    // One lucky run counts for less than several.
    const double cautious = trial.speedup.value_or(0) * (1 - 0.05 / std::max(trial.runs, 1));
    if (cautious <= best) continue;
    best = cautious;
    result.best_without_profile = trial.number;
    result.flags_without_profile = workshop.recipe_of(trial.configuration).flags;
  }
}

void add_last_findings(const PreparedProject& project, const Toolbox& toolbox, const Workshop& workshop, TuneResult& result) {
  if (result.profile.reach.blocks == 0) result.profile.reach = workshop.training_reach();
  result.withheld = toolbox.withheld();
  result.outlines = toolbox.outlines.size();
  result.dropped = toolbox.dropped;
  for (const Platform& platform : project.settings.declared.platforms) {
    if (!platform.missing.empty()) result.dropped[platform.name] = platform.missing;
  }
  result.accounts = {project.builder->time_spent(), project.runner->time_spent()};
  result.elapsed = workshop.time_spent();
}

}  // namespace autobuild
