#include "tuner/tune.hpp"

#include <fmt/core.h>

#include "datasets/store.hpp"
#include "measure/run/sharing.hpp"
#include "project/project_lock.hpp"
#include "support/files/hash.hpp"
#include "tuner/collect/failure_cause.hpp"
#include "tuner/lock_update.hpp"
#include "tuner/ranking.hpp"
#include "tuner/space/variants.hpp"
#include "tuner/trials/journal.hpp"

namespace autobuild {
namespace {

// Makes the search space, which also holds the lock's configuration and the balanced shares of the work.
// `searched` gets those extra values too. If the lock's winner can no longer be built here, its entry is
// forgotten.
SearchSpace search_space_for(const PreparedProject& project, const Budget& budget, Settings& searched,
                             TuneResult& result, Observer& observer) {
  SpaceRequest request;
  for (const Sharing& found :
       balance_shares(project, {}, now() + share_of(budget.left(), Share::work_shares), observer))
    request.variant_values.emplace_back(found.variant, found.value);
  result.previous = entry_for(read_lock(project.workspace->project()), result.entry.type);
  if (result.previous && result.previous->winner) request.locked = result.previous->winner->configuration;
  const Configuration& locked = request.locked;
  const Values values = values_of(locked);
  for (const Variant& variant : project.settings.declared.variants) {
    if (values.contains(variant.name) && split(values.at(variant.name), ",").size() == variant.workers.size())
      request.variant_values.emplace_back(variant.name, values.at(variant.name));
  }
  for (const auto& [variant, value] : request.variant_values) add_variant_value(searched, variant, value);
  SearchSpace search_space = make_search_space(project, result.profile, observer, request);
  if (!locked.toolchain.empty() && !search_space.offers(locked)) {
    observer.note("the lock's configuration cannot be had with these compilers and settings");
    result.previous.reset();
  }
  return search_space;
}

// Adds the trials to the user's dataset. The rows name the program by a hash, since a folder's name may be
// private.
void add_to_dataset(const PreparedProject& project, const TuneResult& result, TrialSet& trial_set,
                    Observer& observer) {
  ProgramRecord record{"tuned-" + hash_of(project.workspace->project().string() + '\n' +
                                          project.settings.run + describe(result.entry.variant)),
                       result.entry.processor,
                       result.profile.features,
                       result.baseline_seconds,
                       {}};
  for (const Trial& trial : trial_set.take_unstored()) {
    // A build that was stopped for this budget says nothing of the configuration's speed.
    if (trial.status == TrialStatus::build_failed && cause_of(trial) == "build-timed-out") continue;
    if (trial.configuration.is_general() && project.settings.target.empty() &&
        !is_foreign(project.settings, {}))
      record.measurements.push_back(trial);
  }
  try {
    if (!record.measurements.empty()) store_record(user_dataset(), record);
  } catch (const std::runtime_error& error) {
    observer.note(fmt::format("the measurements did not reach your dataset: {}", error.what()));
  }
}

void note_hot_parts(const PreparedProject& project, const Profile& profile, Observer& observer) {
  if (const HotParts parts = parts_worth_building(project, profile.hot_sources); !parts.empty())
    observer.note(fmt::format(
        "trials compile only the {} of {} that hold the time; the finalist is built whole",
        parts.sources.size(), counted(units_of(project.builder->baseline_steps()).size(), "file")));
}

Ranking rank(Advisor& advisor, const Profile& profile, const Processor& processor,
             const SearchSpace& search_space, Observer& observer) {
  Ranking ranked = rank_configurations(advisor, profile.features, processor, search_space, network_picks);
  observer.step(
      "rank",
      fmt::format("the network ordered {} by {}", counted(ranked.outlines.size(), "configuration"),
                  counted(features_in_use(profile.features, advisor.info()).size(), "selected feature")));
  if (const std::string stand_in = advisor.info().stand_in_for(processor); !stand_in.empty())
    observer.note("the model has no rows for this processor type, and goes by the nearest, " + stand_in);
  return ranked;
}

// Runs the trials, the flag minimisation and the confirmation. After an interruption, the result holds the
// trials so far.
void run_search(const SearchSetup& setup, const Parallelism& parallelism, Worker& worker,
                const std::vector<Trial>& earlier, TuneResult& result, Observer& observer) {
  const PreparedProject& project = setup.project;
  SearchLoop& search_loop = worker.loop;
  TrialSet& trial_set = worker.trial_set;
  result.resumed = earlier.size();
  if (project.full_input) result.sampled = SampledSearch{project.sample_description};
  try {
    search_loop.resume(earlier);
    if (result.previous && result.previous->winner)
      search_loop.start_from(result.previous->winner->configuration,
                             is_comparable(*result.previous, result.entry));
    result.locked_trial = search_loop.locked_trial();
    result.only_helped = !run_parallel_trials(setup, parallelism, worker, observer);
    if (result.only_helped) return;
    search_loop.minimise_leader();
    result.verdict = search_loop.confirm_finalist();
    while (project.full_input && result.sampled &&
           !confirm_on_full_input(*project.full_input, trial_set, result.locked_trial, setup.budget,
                                  setup.rules.seed, result.verdict, *result.sampled, observer))
      result.verdict = search_loop.confirm_runner_up();
  } catch (const Interrupted& interruption) {
    result.interruption = interruption;
    trial_set.drop_unpublished();
  }
  result.trials = trial_set.trials();
}

void explain_wrong_output(const PreparedProject& project, const SearchSpace& search_space,
                          LocalExecutor& executor, TuneResult& result, Observer& observer) {
  const Trial* wrong = trial_to_diagnose(result.trials);
  if (wrong == nullptr || result.interruption || (result.sampled && !result.sampled->failure.empty())) return;
  executor.build_only({});
  try {
    result.diagnosis = diagnose(*wrong, project, search_space, executor, observer);
  } catch (const Interrupted&) {
    observer.note("interrupted while explaining a rejected trial; the result stands");
  }
}

}  // namespace

Profile profile_for_search(const PreparedProject& project, const Budget& budget, Advisor& advisor,
                           Observer& observer) {
  if (const std::string inputs = usual_inputs(project.settings); !inputs.empty())
    observer.note("tuning for " + printable(inputs) + "; `autobuild plan` chooses for every input");
  return profile_program(
      project,
      {.limits = budget.share(Share::profiling), .locality = uses_locality(advisor.info()), .hot_only = true},
      observer);
}

PreparedProject prepare_for_search(const TuneOptions& options, Preparation::SampleUse sample, Budget& budget,
                                   Advisor& advisor, const fs::path& logs, Observer& observer) {
  return prepare(options.project,
                 {.sample = sample,
                  .budget = &budget,
                  .for_search = true,
                  .finds_part = true,
                  .seed = options.seed,
                  .logs = logs,
                  .before_timing = [&] { advisor.wait_until_loaded(); }},
                 observer);
}

TuneResult tune(const TuneOptions& options, TrialObserver& observer) {
  Budget budget(options.project.settings.budget);
  const fs::path& root = options.results.empty() ? options.project.root : options.results;
  require_run(options.project.settings);
  read_lock(options.project.root);  // A damaged lock is better reported now than after the work.
  const ProjectLock busy(root);
  Advisor advisor(options.model.empty() ? default_model() : options.model);

  // Build, run, test and profile the project as it is.
  const PreparedProject project = prepare_for_search(options, Preparation::SampleUse::with_full_input, budget,
                                                     advisor, state_folder(root) / "logs", observer);
  const ProjectTests tests(project, observer);
  TuneResult result = baseline_findings(project, tests);
  result.entry.variant = options.project.variant;
  result.entry.type = lock_key(result.entry.type, result.entry.variant);
  result.most_trials = options.most_trials;
  result.profile = profile_for_search(project, budget, advisor, observer);

  // Decide what may be tried, and let the network rank it.
  Journal journal{.settings = project.settings};
  SearchSpace search_space = search_space_for(project, budget, journal.settings, result, observer);
  const Ranking ranked = rank(advisor, result.profile, project.baseline.processor, search_space, observer);

  // Run the trials, starting from those of an interrupted tuning, and confirm the best one.
  journal.fingerprint = fingerprint_of(project, search_space);
  const std::vector<Trial> earlier =
      trials_to_resume(*project.workspace, root, journal.fingerprint, observer);
  const auto save = [&](const std::vector<Trial>& trials) { write_journal(root, journal, trials); };
  save(earlier);
  note_hot_parts(project, result.profile, observer);
  // Learning a long job takes much of the budget, so the search's shares are of what is left.
  const Seconds search_budget = project.baseline.costs.is_long ? budget.left() : budget.total();
  const SearchSetup setup{project,        search_space, ranked,
                          result.profile, budget,       {search_budget, options.most_trials, options.seed}};
  Worker worker(setup, observer, save);
  worker.executor.require(tests);
  run_search(setup, options.parallelism, worker, earlier, result, observer);
  if (result.only_helped) return result;

  // Store what was found.
  journal.finished = !result.interruption;
  if (journal.finished && !result.nothing_built())
    update_lock(project, root, search_space, worker.executor, result);
  add_to_dataset(project, result, worker.trial_set, observer);
  save(worker.trial_set.trials());
  add_function_changes(project, worker.executor, result);
  explain_wrong_output(project, search_space, worker.executor, result, observer);
  project.workspace->empty(!journal.finished);
  add_last_findings(project, search_space, worker.executor, result);
  return result;
}

}  // namespace autobuild
