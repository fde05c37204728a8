#include "tuner/collect/collect.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "measure/timing/drift.hpp"
#include "selector/model/advisor.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "tuner/collect/configuration_choice.hpp"
#include "tuner/trials/local_executor.hpp"
#include "tuner/trials/trial_set.hpp"

namespace autobuild {
namespace {

std::vector<Configuration> choose_configurations(const SearchSpace& search_space, const ProgramRecord& record,
                                                 size_t count) {
  std::vector<Configuration> space = search_space.outlines;
  std::erase_if(space, [&](const Configuration& each) { return search_space.is_outdated(each.toolchain); });
  std::vector<Configuration> chosen = common_configurations(space, std::min(count, common_count));
  if (chosen.size() == std::min(count, space.size())) return chosen;
  const auto predictions = Advisor(default_model()).predict(record.features, record.processor, space);
  std::ranges::copy(least_certain(space, predictions, chosen, count - chosen.size()),
                    std::back_inserter(chosen));
  return chosen;
}

// Times all the trials in the same shuffled rounds. The first half of the rounds is one set of runs, and the
// rest is the other. Gives a row for each trial.
std::vector<Measurement> time_trials(TrialSet& trial_set, int rounds, uint64_t seed,
                                     Vector& baseline_seconds) {
  std::vector<TimedRun> runs;
  std::map<TrialId, Vector> seconds;
  Race race(
      [&](TrialId id) -> std::optional<double> {
        const std::optional<Outcome> outcome = trial_set.run(id, RunKind::whole);
        if (!outcome) return std::nullopt;
        seconds[id].push_back(outcome->time.count());
        runs.push_back({id, std::log(outcome->cost)});
        return outcome->cost;
      },
      seed);
  TrialIds ids{baseline_id};
  for (const Trial& trial : trial_set.trials()) {
    if (trial_set.is_running(trial.number)) ids.push_back(trial.number);
  }
  size_t first_set = 0;
  for (int round = 0; round < rounds; ++round) {
    if (round == rounds / 2) first_set = runs.size();
    race.round(ids);
  }

  baseline_seconds = seconds[baseline_id];
  const auto all = costs_without_drift(runs);
  const auto first = costs_without_drift(std::span(runs).first(first_set));
  const auto second = costs_without_drift(std::span(runs).subspan(first_set));
  std::vector<Measurement> rows;
  for (const Trial& trial : trial_set.trials()) {
    const TrialId timed = trial_set.twin_of(trial.number);
    Measurement& row = rows.emplace_back();
    row.configuration = trial.configuration;
    row.build_seconds = trial.build_seconds;
    row.seconds = seconds[trial.number];
    row.status = is_among(timed, ids) ? trial.status : trial_set.trial(timed).status;
    if (!is_among(timed, ids)) continue;
    const auto speedup = [&](const std::map<TrialId, double>& costs) {
      return std::exp(costs.at(baseline_id) - costs.at(timed));
    };
    row.speedup = speedup(all);
    row.runs = rounds;
    if (rounds >= 2) row.sets = Sets{speedup(first), speedup(second)};
  }
  return rows;
}

void measure_configurations(const PreparedProject& project, const Profile& profile,
                            const CollectOptions& options, ProgramRecord& record, Observer& observer) {
  SearchSpace search_space = make_search_space(project, profile, observer);
  const Budget unlimited(Seconds(1e9));
  LocalExecutor executor(project, search_space, unlimited, observer);
  project.workspace->forget_profiles();
  TrialObserver silent;
  TrialSet trial_set(executor, search_space.spaces, executor.baseline_runs(), options.seed, silent,
                     [](const auto&) {});
  const std::vector<Configuration> chosen =
      choose_configurations(search_space, record, options.configurations);
  size_t common = 0;  // the common configurations come first
  // Trials are built a few at a time, since each batch shows which compilers fail and need not be tried
  // again.
  for (size_t index = 0; index < chosen.size();) {
    std::vector<Pick> batch;
    for (; index < chosen.size() && batch.size() < 2 * executor.parallel_builds(); ++index) {
      if (search_space.dropped.contains(chosen[index].toolchain)) continue;
      batch.push_back({chosen[index]});
      if (index < common_count) ++common;
    }
    trial_set.verify(trial_set.enter(batch, unlimited.left()), unlimited.left());
  }
  observer.activity("timing " + record.program);
  record.measurements = time_trials(trial_set, options.rounds, options.seed, record.baseline_seconds);
  for (size_t row = 0; row < record.measurements.size(); ++row)
    record.measurements[row].common = row < common;
}

Collected collect_project(const fs::path& root, const CollectOptions& options, const Dataset& existing,
                          Observer& observer) {
  const std::string name = root.filename();
  const auto is_known = [&](const std::string& type) {
    return !options.profile_only && existing.has_rows(name, type);
  };
  const std::string known = "the dataset has rows under this folder's name";
  const Settings settings = load_settings(root);
  if (const std::string type = this_processor().type(); settings.launcher.empty() && is_known(type))
    return {name, "skipped", 0, known, type};
  const PreparedProject project =
      prepare({root, settings, options.workspace_base, options.jobs}, {}, observer);
  const std::string type = project.baseline.processor.type();
  if (is_known(type)) return {name, "skipped", 0, known, type};
  const Profile profile = profile_program(project, {.simulate = true, .locality = true}, observer);
  ProgramRecord record{name, project.baseline.processor, profile.features, {}, {}, settings.origin};
  if (!options.profile_only) measure_configurations(project, profile, options, record, observer);
  store_record(options.dataset, record);
  project.workspace->empty(false);
  return {name, "measured", record.measurements.size(), "", type};
}

// Failures are kept apart from the rows, because their messages hold private paths and the program's own
// output.
fs::path failure_file(const fs::path& dataset, const fs::path& root) {
  return dataset / "failures" / fmt::format("{}.{}.log", root.filename().string(), this_processor().type());
}

}  // namespace

std::vector<fs::path> find_projects(const std::vector<fs::path>& folders) {
  std::map<std::string, fs::path> projects;
  for (const fs::path& folder : folders) {
    if (!fs::is_directory(folder)) throw UsageError(folder.string() + ": no such folder");
    std::vector<fs::path> found =
        fs::exists(folder / settings_file) ? std::vector{folder} : list_folder(folder);
    std::erase_if(found, [](const fs::path& each) {
      return !fs::is_directory(each) || !fs::exists(each / settings_file);
    });
    if (found.empty())
      throw UsageError(fmt::format("{} has no {}, nor has any folder in it", folder.string(), settings_file));
    for (const fs::path& each : found) {
      const fs::path project = fs::canonical(each);
      if (const fs::path& known = projects.emplace(project.filename(), project).first->second;
          known != project) {
        throw UsageError(
            fmt::format("{} and {} would share one name in the dataset", known.string(), project.string()));
      }
    }
  }
  std::vector<fs::path> sorted;
  sorted.reserve(projects.size());
  for (const auto& [name, project] : projects) sorted.push_back(project);
  return sorted;
}

std::vector<Collected> collect(const CollectOptions& options, Observer& observer) {
  const std::vector<fs::path> projects = find_projects(options.folders);
  const Dataset existing = fs::exists(options.dataset) ? load_dataset({options.dataset}) : Dataset();
  for (const std::string& warning : existing.warnings) observer.note(warning);
  std::vector<Collected> results;
  for (const fs::path& root : projects) {
    observer.step("project", fmt::format("{} ({} of {})", printable(root.filename().string()),
                                         results.size() + 1, projects.size()));
    try {
      results.push_back(collect_project(root, options, existing, observer));
      fs::remove(failure_file(options.dataset, root));
    } catch (const std::runtime_error& error) {
      results.push_back({root.filename(), "failed", 0, error.what(), ""});
      observer.note(error.what());
      write_atomically(failure_file(options.dataset, root), results.back().reason + "\n");
    }
  }
  return results;
}

void to_json(Json& json, const Collected& collected) {
  json = {{"program", collected.program},
          {"status", collected.status},
          {"rows", collected.rows},
          {"reason", collected.reason},
          {"processor_type", collected.processor_type}};
}

void from_json(const Json& json, Collected& collected) {
  collected = {json.at("program"), json.at("status"), json.at("rows"), json.at("reason"),
               json.at("processor_type")};
}

}  // namespace autobuild
