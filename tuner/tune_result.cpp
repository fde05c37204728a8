#include "tuner/tune_result.hpp"

#include <cmath>

namespace autobuild {

TuneResult baseline_findings(const PreparedProject& project, const ProjectTests& tests) {
  const VerifiedRunner& verified_runner = project.verified.value();
  const bool names_tests = !project.settings.verify.tests.empty();
  return {.entry = {.type = project.baseline.processor.type(),
                    .processor = project.baseline.processor,
                    .verified = verified_runner.coverage().verified,
                    .settings = project.settings},
          .tests_required = tests.are_required(),
          .suggested_tests = names_tests ? "" : find_test_command(project.workspace->tree_of(baseline_slot)),
          .coverage = verified_runner.coverage(),
          .commands = project.builder->commands(),
          .baseline_seconds = verified_runner.first_seconds()};
}

void explain_winner(const SearchSpace& search_space, const LocalExecutor& executor, TuneResult& result) {
  const Configuration& winner = result.entry.winner->configuration;
  const auto flag_for = [&](const Choice& choice) {
    return search_space.usable.at(winner.of_file(choice.file).toolchain).flag_for(choice);
  };
  for (const auto& [choice, factor, measured] : result.verdict.contributions) {
    FlagContribution& shown = result.contributions.emplace_back(choice, flag_for(choice));
    (measured ? shown.factor : shown.estimate) = factor;
    if (measured && choice.option.starts_with(variant_option))
      result.entry.winner->contributions[choice.option.substr(variant_option.size())] =
          std::round(100 * factor) / 100;
  }
  for (const Choice& choice : winner.choices()) {
    if (std::ranges::count(result.contributions, choice, &FlagContribution::choice) == 0)
      result.contributions.push_back({choice, flag_for(choice)});
  }
  double best = 1;
  for (const Trial& trial : result.trials) {
    if (!winner.needs_profile() || trial.configuration.needs_profile() || trial.status != TrialStatus::ok)
      continue;
    // One lucky run counts for less than several.
    const double cautious = trial.speedup.value_or(0) * (1 - 0.05 / std::max(trial.runs, 1));
    if (cautious <= best) continue;
    best = cautious;
    result.best_without_profile = trial.number;
    result.flags_without_profile = executor.recipe_of(trial.configuration).flags;
  }
}

void add_function_changes(const PreparedProject& project, LocalExecutor& executor, TuneResult& result) {
  if (!result.entry.winner || !result.verdict.finalist) return;
  try {
    result.function_changes = compare_hot_functions(project, executor.runner(), *result.verdict.finalist,
                                                    result.entry.speedup.estimate);
  } catch (const Interrupted&) {
    result.function_changes.clear();  // The lock is already written, so the result stands.
  }
}

void add_last_findings(const PreparedProject& project, const SearchSpace& search_space,
                       const LocalExecutor& executor, TuneResult& result) {
  if (result.profile.reach.blocks == 0) result.profile.reach = executor.training_reach();
  result.part = project.part;
  result.withheld = search_space.withheld();
  result.outlines = search_space.outlines.size();
  result.dropped = search_space.dropped;
  for (const Platform& platform : project.settings.declared.platforms) {
    if (!platform.missing.empty()) result.dropped[platform.name] = platform.missing;
  }
  result.accounts = {project.builder->time_spent(), project.runner->time_spent()};
  result.elapsed = executor.time_spent();
}

}  // namespace autobuild
