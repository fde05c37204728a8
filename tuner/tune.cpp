#include "tuner/tune.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/journal.hpp"
#include "tuner/ranking.hpp"
#include "tuner/sampled_input.hpp"
#include "tuner/sharing.hpp"
#include "tuner/succession.hpp"
#include "tuner/variants.hpp"
#include "tuner/workshop.hpp"

namespace autobuild {
namespace {

// Two more runs show most disagreements. Quick ones can afford to look harder.
int more_baseline_runs(const Budget& budget, const Costs& costs) {
  return static_cast<int>(std::clamp(budget.total() / 40 / costs.run, 2.0, 8.0));
}

std::string fingerprint_of(Settings settings, const Baseline& baseline, const Toolbox& toolbox) {
  settings.budget = Seconds(1);
  Hasher hasher;
  hasher.add_field(baseline.identity).add_field(baseline.processor.type()).add_field(dump_json(settings));
  for (const auto& [name, abilities] : toolbox.usable)
    hasher.add_field(name + abilities.toolchain.version).add_field(pack({.flags = abilities.semantics}));
  return hasher.digest();
}

// The journal to go on with: the last one if it was cut short and still holds, else an empty one.
Journal open_journal(Session& session, const fs::path& root, const std::string& fingerprint) {
  Journal journal{.fingerprint = fingerprint, .settings = session.settings()};
  try {
    const std::optional<Journal> last = read_journal(root);
    if (last && !last->finished && last->fingerprint == fingerprint) journal.trials = last->trials;
  } catch (const UsageError& error) {
    session.observer().note(fmt::format("starting afresh: {}", error.what()));
  }
  if (!journal.trials.empty()) {
    session.observer().note(
        fmt::format("resuming the last tuning, with its {}", counted(journal.trials.size(), "trial")));
    return journal;
  }
  session.workspace().forget_profiles();
  for (const fs::path& log : list_folder(session.log("").parent_path())) {
    if (log.filename().string().starts_with("trial-")) fs::remove(log);
  }
  write_journal(root, journal);
  return journal;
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

// An entry whose winner can no longer be built here has nothing to defend.
Toolbox open_toolbox_for(Session& session, const Baseline& baseline, TuneResult& result) {
  result.previous = entry_of(read_lock(session.options().root), result.entry.type);
  const Configuration locked =
      result.previous && result.previous->winner ? result.previous->winner->configuration : Configuration();
  const Values values = values_of(locked);
  for (const Variant& variant : session.settings().declared.variants) {
    if (values.contains(variant.name) && split(values.at(variant.name), ",").size() == variant.workers.size())
      session.add_value(variant, values.at(variant.name));
  }
  Toolbox toolbox = open_toolbox(session, baseline, baseline.processor, result.profile, locked);
  const auto space = toolbox.spaces.find(locked.toolchain);
  if (!locked.toolchain.empty() &&
      (space == toolbox.spaces.end() || space->second.settle(locked) != locked)) {
    session.observer().note("the lock's configuration cannot be had with these compilers and settings");
    result.previous.reset();
  }
  return toolbox;
}

void lock_result(Session& session, const fs::path& root, const Baseline& baseline, const Toolbox& toolbox,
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
                           session.builder().conventions(),
                           "",
                           profiles.empty() ? "" : baseline.identity,
                           completed(session.settings(), values_of(configuration))};
    for (const Input& input : session.settings().declared.inputs)
      result.entry.winner->values.erase(input.name);
    result.commands = session.builder().commands_for(result.entry.winner->values);
    explain_winner(toolbox, workshop, result);
  }
  if (const std::string& options = result.commands.initial_cache; !options.empty())
    write_atomically(root / cmake_options_file, options);

  const fs::path& project = session.options().root;
  const Trial* holder = result.holder ? &result.trials.at(*result.holder - 1) : nullptr;
  result.lock_kept = result.previous && still_stands(project, *result.previous,
                                                     {result.entry, profiles, result.verdict, holder});
  if (!result.lock_kept) return write_lock(root, result.entry, profiles);
  if (result.entry.winner) result.entry.winner = result.previous->winner;
  if (root != project) write_lock(root, *result.previous, profiles_of(project, *result.previous));
}

// The rows name the program by a hash, since a folder's name may be private.
void add_to_dataset(const Session& session, const TuneResult& result, Journal& journal) {
  ProgramRecord record{"tuned-" + hash_of(session.options().root.string() + '\n' + session.settings().run),
                       result.entry.processor,
                       result.profile.features,
                       result.baseline_seconds,
                       {}};
  for (Trial& trial : journal.trials) {
    if (!std::exchange(trial.stored, true) && trial.configuration.is_general() &&
        session.settings().target.empty() && !is_foreign(session.settings(), {}))
      record.measurements.push_back(trial);
  }
  try {
    if (!record.measurements.empty()) store_record(user_dataset(), record);
  } catch (const std::runtime_error& error) {
    session.observer().note(fmt::format("the measurements did not reach your dataset: {}", error.what()));
  }
}

Search rank(Advisor& advisor, const Profile& profile, const Baseline& baseline, const Toolbox& toolbox,
            uint64_t seed, Observer& observer) {
  const std::vector<Pick> ranked =
      rank_configurations(advisor, profile.features, baseline.processor, toolbox, Search::opening);
  observer.step("rank", fmt::format("the network ordered {} by {}", counted(ranked.size(), "configuration"),
                                    counted(features_in_use(profile.features, advisor.info()).size(),
                                            "selected feature")));
  if (const std::string stand_in = advisor.info().stand_in_for(baseline.processor); !stand_in.empty())
    observer.note("the model has no rows for this processor type, and goes by the nearest, " + stand_in);
  return {toolbox.spaces, ranked, toolbox.hot_files, seed};
}

Roster::Save keeper_of(Journal& journal, const fs::path& root) {
  return [&journal, root](const std::vector<Trial>& trials) {
    journal.trials = trials;
    write_journal(root, journal);
  };
}

// Trials, shrinking and confirmation. An interruption is a result.
void compete(Contest& contest, std::optional<FullInput>& full, Journal& journal, TuneResult& result) {
  result.resumed = journal.trials.size();
  try {
    contest.resume(journal.trials);
    if (result.previous && result.previous->winner)
      contest.start_from(result.previous->winner->configuration,
                         is_comparable(*result.previous, result.entry));
    result.holder = contest.holder();
    contest.run_trials();
    contest.shrink_leader();
    result.verdict = contest.confirm_finalist();
    if (full) full->confirm(result.verdict, journal.trials, result.holder);
    journal.finished = true;
  } catch (const Interrupted& interruption) {
    result.interruption = interruption;
  }
  result.trials = journal.trials;
  if (full) result.sampled = full->search();
}

TuneResult first_findings(const Session& session, const Baseline& baseline, const Examiner& examiner) {
  return {.entry = {.type = baseline.processor.type(),
                    .processor = baseline.processor,
                    .verified = examiner.coverage().verified,
                    .settings = session.settings()},
          .coverage = examiner.coverage(),
          .commands = session.builder().commands(),
          .baseline_seconds = examiner.first_seconds()};
}

}  // namespace

TuneResult tune(const TuneOptions& options, Observer& observer) {
  Budget budget(options.project.settings.budget);
  const fs::path& root = options.results.empty() ? options.project.root : options.results;
  require_run(options.project.settings);
  read_lock(options.project.root);  // A damaged lock is better reported now than after the work.
  const FileLock project(state_folder(root) / "tuning");
  if (!project.try_lock()) throw Failure("another tune holds this project; wait for it, or stop it");

  Session session(sharing_matrices(options.project), observer, state_folder(root) / "logs");
  Advisor advisor(options.model.empty() ? default_model() : options.model);
  if (const std::string inputs = usual_inputs(session.settings()); !inputs.empty())
    observer.note("tuning for " + printable(inputs) + "; `autobuild plan` chooses for every input");

  Baseline baseline = build_baseline(session, &budget);
  advisor.wait_until_loaded();
  std::optional<FullInput> full;
  if (session.settings().sample) full.emplace(session, baseline, budget, options.seed);
  run_baseline(session, baseline, &budget);
  const int more_runs = more_baseline_runs(budget, baseline.costs);
  if (baseline.run.exit.ok()) budget.require_enough(baseline.costs, more_runs + experiments_per_round);
  Examiner examiner(session, baseline, more_runs);
  baseline.costs.run = examiner.run_cost();
  if (session.settings().workloads.size() > 1) budget.require_enough(baseline.costs, 0);
  TuneResult result = first_findings(session, baseline, examiner);
  session.workspace().activate(baseline_slot);
  if (session.settings().verify.tests.empty())
    result.suggested_tests = find_test_command(session.workspace().tree());
  ProjectTests tests(session);
  result.tests_required = tests.are_required();

  result.profile = profile_program(
      session, baseline, {.allowance = budget.total() / 8, .locality = uses_locality(advisor.info())});
  balance_shares(session, {}, now() + budget.left() / 3);
  Toolbox toolbox = open_toolbox_for(session, baseline, result);
  Search search = rank(advisor, result.profile, baseline, toolbox, options.seed, observer);

  Journal journal = open_journal(session, root, fingerprint_of(session.settings(), baseline, toolbox));
  Workshop workshop(session, baseline, toolbox, examiner, budget, result.profile);
  workshop.require(tests);
  Roster roster(workshop, toolbox.spaces, {baseline.identity, examiner.first_costs(), examiner.run_cost()},
                options.seed, observer, keeper_of(journal, root));
  Contest contest(roster, search, workshop.lanes(), {budget.total(), options.most_trials, options.seed},
                  observer);
  compete(contest, full, journal, result);

  if (journal.finished && !result.nothing_built())
    lock_result(session, root, baseline, toolbox, workshop, result);
  add_to_dataset(session, result, journal);
  write_journal(root, journal);
  if (const Trial* wrong = journal.finished && (!full || full->search().failure.empty())
                               ? trial_to_diagnose(result.trials)
                               : nullptr) {
    try {
      result.diagnosis = diagnose(*wrong, session, toolbox, workshop, examiner);
    } catch (const Interrupted&) {
      observer.note("interrupted while explaining a rejected trial; the result stands");
    }
  }
  session.workspace().empty(!journal.finished);
  if (result.profile.reach.blocks == 0) result.profile.reach = workshop.training_reach();
  result.withheld = toolbox.withheld();
  result.most_trials = options.most_trials;
  result.outlines = toolbox.outlines.size();
  result.dropped = toolbox.dropped;
  for (const Platform& platform : session.settings().declared.platforms) {
    if (!platform.missing.empty()) result.dropped[platform.name] = platform.missing;
  }
  result.accounts = session.accounts();
  result.elapsed = budget.spent();
  return result;
}

}  // namespace autobuild
