#include "tuner/tune.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/journal.hpp"
#include "tuner/ranking.hpp"
#include "tuner/sharing.hpp"
#include "tuner/succession.hpp"
#include "tuner/variants.hpp"
#include "tuner/workshop.hpp"

namespace autobuild {
namespace {

// Changes with whatever would make earlier measurements untrue.
std::string fingerprint_of(const PreparedProject& project, const Toolbox& toolbox) {
  Settings settings = project.settings;
  settings.budget = Seconds(1);
  Hasher hasher;
  hasher.add_field(project.baseline.identity).add_field(project.baseline.processor.type()).add_field(dump_json(settings));
  for (const auto& [name, abilities] : toolbox.usable)
    hasher.add_field(name + abilities.toolchain.version).add_field(pack({.flags = abilities.semantics}));
  return hasher.digest();
}

// The trials of the last tuning, if it was cut short and its measurements still hold. Otherwise what it left is removed.
std::vector<Trial> trials_to_resume(const Workspace& workspace, const fs::path& root, const std::string& fingerprint,
                                    Observer& observer) {
  try {
    const std::optional<Journal> last = read_journal(root);
    if (last && !last->finished && last->fingerprint == fingerprint && !last->trials.empty()) {
      observer.note(fmt::format("resuming the last tuning, with its {}", counted(last->trials.size(), "trial")));
      return last->trials;
    }
  } catch (const UsageError& error) {
    observer.note(fmt::format("starting afresh: {}", error.what()));
  }
  workspace.forget_profiles();
  for (const fs::path& log : list_folder(workspace.log("").parent_path())) {
    if (log.filename().string().starts_with("trial-")) fs::remove(log);
  }
  return {};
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

std::optional<LockEntry> entry_of(const std::vector<LockEntry>& entries, const std::string& type) {
  const auto entry = std::ranges::find(entries, type, &LockEntry::type);
  return entry != entries.end() ? std::optional(*entry) : std::nullopt;
}

// The space also holds the lock's configuration, and the balanced shares of the work. `searched` gets those values.
// An entry of the lock whose winner can no longer be built here has nothing to defend.
Toolbox search_space_for(const PreparedProject& project, const Budget& budget, Settings& searched, TuneResult& result,
                         Observer& observer) {
  SpaceRequest request;
  for (const Sharing& found : balance_shares(project, {}, now() + share_of(budget.left(), Share::work_shares), observer))
    request.variant_values.emplace_back(found.variant, found.value);
  result.previous = entry_of(read_lock(project.workspace->project()), result.entry.type);
  if (result.previous && result.previous->winner) request.locked = result.previous->winner->configuration;
  const Configuration& locked = request.locked;
  const Values values = values_of(locked);
  for (const Variant& variant : project.settings.declared.variants) {
    if (values.contains(variant.name) && split(values.at(variant.name), ",").size() == variant.workers.size())
      request.variant_values.emplace_back(variant.name, values.at(variant.name));
  }
  for (const auto& [variant, value] : request.variant_values) add_variant_value(searched, variant, value);
  Toolbox toolbox = open_toolbox(project, result.profile, observer, request);
  const auto space = toolbox.spaces.find(locked.toolchain);
  if (!locked.toolchain.empty() &&
      (space == toolbox.spaces.end() || space->second.settle(locked) != locked)) {
    observer.note("the lock's configuration cannot be had with these compilers and settings");
    result.previous.reset();
  }
  return toolbox;
}

void lock_result(const PreparedProject& project, const fs::path& root, const Toolbox& toolbox,
                 const Workshop& workshop, TuneResult& result) {
  result.entry.speedup = result.verdict.confirmation.speedup;
  std::vector<fs::path> profiles;
  if (result.verdict.confirmation.confirmed) {
    const Configuration& configuration = result.trials.at(*result.verdict.finalist - 1).configuration;
    const Recipe recipe = workshop.recipe_of(configuration);
    profiles = {recipe.profile.folder, recipe.layout.folder};
    std::erase(profiles, fs::path());
    result.entry.winner = {configuration,
                           toolbox.usable.at(configuration.toolchain).toolchain.version,
                           recipe.flags,
                           project.builder->conventions(),
                           "",
                           profiles.empty() ? "" : project.baseline.identity,
                           completed(project.settings, values_of(configuration))};
    for (const Input& input : project.settings.declared.inputs)
      result.entry.winner->values.erase(input.name);
    result.commands = project.builder->commands_for(result.entry.winner->values);
    explain_winner(toolbox, workshop, result);
  }
  if (const std::string& options = result.commands.initial_cache; !options.empty())
    write_atomically(root / cmake_options_file, options);

  const fs::path& source = project.workspace->project();
  const Trial* holder = result.holder ? &result.trials.at(*result.holder - 1) : nullptr;
  result.lock_kept = result.previous && still_stands(source, *result.previous,
                                                     {result.entry, profiles, result.verdict, holder});
  if (!result.lock_kept) return write_lock(root, result.entry, profiles);
  if (result.entry.winner) result.entry.winner = result.previous->winner;
  if (root != source) write_lock(root, *result.previous, profiles_of(source, *result.previous));
}

// The rows name the program by a hash, since a folder's name may be private.
void add_to_dataset(const PreparedProject& project, const TuneResult& result, Roster& roster, Observer& observer) {
  ProgramRecord record{"tuned-" + hash_of(project.workspace->project().string() + '\n' + project.settings.run),
                       result.entry.processor,
                       result.profile.features,
                       result.baseline_seconds,
                       {}};
  for (const Trial& trial : roster.take_unstored()) {
    if (trial.configuration.is_general() &&
        project.settings.target.empty() && !is_foreign(project.settings, {}))
      record.measurements.push_back(trial);
  }
  try {
    if (!record.measurements.empty()) store_record(user_dataset(), record);
  } catch (const std::runtime_error& error) {
    observer.note(fmt::format("the measurements did not reach your dataset: {}", error.what()));
  }
}

Search rank(Advisor& advisor, const Profile& profile, const Processor& processor, const Toolbox& toolbox,
            uint64_t seed, Observer& observer) {
  const std::vector<Pick> ranked =
      rank_configurations(advisor, profile.features, processor, toolbox, Search::opening);
  observer.step("rank", fmt::format("the network ordered {} by {}", counted(ranked.size(), "configuration"),
                                    counted(features_in_use(profile.features, advisor.info()).size(),
                                            "selected feature")));
  if (const std::string stand_in = advisor.info().stand_in_for(processor); !stand_in.empty())
    observer.note("the model has no rows for this processor type, and goes by the nearest, " + stand_in);
  return {toolbox.spaces, ranked, toolbox.hot_files, seed};
}

// Trials, flag minimisation and the confirmation. An interruption is a result too.
void run_search(Contest& contest, Roster& roster, const std::vector<Trial>& earlier, const PreparedProject& project,
                Budget& budget, uint64_t seed, TuneResult& result, Observer& observer) {
  result.resumed = earlier.size();
  if (project.full_input) result.sampled = SampledSearch{project.sample_description};
  try {
    contest.resume(earlier);
    if (result.previous && result.previous->winner)
      contest.start_from(result.previous->winner->configuration, is_comparable(*result.previous, result.entry));
    result.holder = contest.holder();
    contest.run_trials();
    contest.shrink_leader();
    result.verdict = contest.confirm_finalist();
    if (project.full_input && result.sampled)
      confirm_on_full_input(*project.full_input, roster, result.holder, budget, seed, result.verdict, *result.sampled, observer);
  } catch (const Interrupted& interruption) {
    result.interruption = interruption;
    roster.drop_unpublished();
  }
  result.trials = roster.trials();
}

TuneResult first_findings(const PreparedProject& project, Observer& observer) {
  if (const std::string inputs = usual_inputs(project.settings); !inputs.empty())
    observer.note("tuning for " + printable(inputs) + "; `autobuild plan` chooses for every input");
  const Examiner& examiner = project.verified.value();
  const bool names_tests = !project.settings.verify.tests.empty();
  return {.entry = {.type = project.baseline.processor.type(),
                    .processor = project.baseline.processor,
                    .verified = examiner.coverage().verified,
                    .settings = project.settings},
          .suggested_tests = names_tests ? "" : find_test_command(project.workspace->tree_of(baseline_slot)),
          .coverage = examiner.coverage(),
          .commands = project.builder->commands(),
          .baseline_seconds = examiner.first_seconds()};
}

void explain_wrong_output(const PreparedProject& project, const Toolbox& toolbox, Workshop& workshop, TuneResult& result,
                          Observer& observer) {
  const Trial* wrong = trial_to_diagnose(result.trials);
  if (wrong == nullptr || result.interruption || (result.sampled && !result.sampled->failure.empty())) return;
  try {
    result.diagnosis = diagnose(*wrong, project, toolbox, workshop, observer);
  } catch (const Interrupted&) {
    observer.note("interrupted while explaining a rejected trial; the result stands");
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

}  // namespace

PreparedProject prepare_for_search(const TuneOptions& options, Preparation::SampleUse sample, Budget& budget,
                                   Advisor& advisor, const fs::path& logs, Observer& observer) {
  return prepare(options.project,
                 {.sample = sample, .budget = &budget, .for_search = true, .seed = options.seed, .logs = logs,
                  .before_timing = [&] { advisor.wait_until_loaded(); }},
                 observer);
}

TuneResult tune(const TuneOptions& options, TrialObserver& observer) {
  Budget budget(options.project.settings.budget);
  const fs::path& root = options.results.empty() ? options.project.root : options.results;
  require_run(options.project.settings);
  read_lock(options.project.root);  // A damaged lock is better reported now than after the work.
  const FileLock busy(state_folder(root) / "tuning");
  if (!busy.try_lock()) throw Failure("another tune holds this project; wait for it, or stop it");

  Advisor advisor(options.model.empty() ? default_model() : options.model);
  const PreparedProject project = prepare_for_search(options, Preparation::SampleUse::with_full_input, budget, advisor,
                                                     state_folder(root) / "logs", observer);
  TuneResult result = first_findings(project, observer);
  const ProjectTests tests(project, observer);
  result.tests_required = tests.are_required();
  result.most_trials = options.most_trials;
  result.profile = profile_program(project, {.allowance = budget.share(Share::profiling), .locality = uses_locality(advisor.info())}, observer);
  Journal journal{.settings = project.settings};
  Toolbox toolbox = search_space_for(project, budget, journal.settings, result, observer);
  Search search = rank(advisor, result.profile, project.baseline.processor, toolbox, options.seed, observer);

  journal.fingerprint = fingerprint_of(project, toolbox);
  const std::vector<Trial> earlier = trials_to_resume(*project.workspace, root, journal.fingerprint, observer);
  const auto save = [&](const std::vector<Trial>& trials) { write_journal(root, journal, trials); };
  save(earlier);
  Workshop workshop(project, toolbox, budget, observer, result.profile);
  workshop.require(tests);
  Roster roster(workshop, toolbox.spaces, workshop.baseline_runs(), options.seed, observer, save);
  Contest contest(roster, search, workshop.lanes(), {budget.total(), options.most_trials, options.seed}, observer);
  run_search(contest, roster, earlier, project, budget, options.seed, result, observer);

  journal.finished = !result.interruption;
  if (journal.finished && !result.nothing_built()) lock_result(project, root, toolbox, workshop, result);
  add_to_dataset(project, result, roster, observer);
  save(roster.trials());
  explain_wrong_output(project, toolbox, workshop, result, observer);
  project.workspace->empty(!journal.finished);
  add_last_findings(project, toolbox, workshop, result);
  return result;
}

}  // namespace autobuild
