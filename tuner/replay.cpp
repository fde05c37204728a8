#include "tuner/replay.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "tuner/trials/journal.hpp"

namespace autobuild {

Replay replay(ProjectOptions options, int number, bool explain, Observer& observer) {
  const std::optional<Journal> journal = read_journal(options.root);
  if (!journal) throw UsageError("there is no tuning to replay here; run `autobuild tune` first");
  if (number < 1 || static_cast<size_t>(number) > journal->trials.size()) {
    throw UsageError(fmt::format("there is no trial {}; the last tuning had {}", number,
                                 counted(journal->trials.size(), "trial")));
  }
  Trial trial = journal->trials[number - 1];
  options.settings = journal->settings;
  options.settings.compilers = {trial.configuration.toolchain, trial.configuration.second_toolchain()};
  std::erase(options.settings.compilers, "");
  options.settings.tried_flags.clear();
  for (const auto& [option, value] : trial.configuration.options) {
    if (option.starts_with(user_option)) options.settings.tried_flags.push_back(value);
  }
  options.unverified = true;

  const Budget unlimited(Seconds(1e9));
  const PreparedProject project = prepare(options, {}, observer);
  SearchSpace search_space = make_search_space(project, {}, observer);
  LocalExecutor executor(project, search_space, unlimited, observer);
  project.workspace->forget_profiles();

  const BuildOutcome built = executor.build({{number, trial.configuration}}, unlimited.left()).at(number);
  Outcome outcome = built.failure.empty()
                        ? executor.run(number, std::nullopt)
                        : Outcome{.status = TrialStatus::build_failed, .reason = built.failure};
  if (outcome.status == TrialStatus::ok) {
    const ProjectTests tests(project, observer);
    executor.require(tests);
    outcome.reason = executor.test(number);
    if (!outcome.reason.empty()) outcome.status = TrialStatus::wrong_output;
  }
  trial.status = outcome.status;
  trial.reason = outcome.reason;
  trial.tolerance_needed = outcome.tolerance_needed;
  Replay result{trial,
                project.workspace->tree(),
                project.workspace->log(trial_name(number)),
                {},
                shell_join(project.builder->confinement().prefix(Role::run))};
  if (explain && can_be_diagnosed(trial))
    result.diagnosis = diagnose(trial, project, search_space, executor, observer);
  if (project.workspace->holds(trial_name(number))) project.workspace->activate(trial_name(number));
  return result;
}

}  // namespace autobuild
