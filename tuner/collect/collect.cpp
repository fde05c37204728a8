#include "tuner/collect/collect.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "measure/profiling/function_code.hpp"
#include "selector/model/advisor.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "tuner/collect/configuration_choice.hpp"
#include "tuner/collect/failure_cause.hpp"
#include "tuner/collect/function_rows.hpp"
#include "tuner/collect/row_timing.hpp"
#include "tuner/trials/local_executor.hpp"

namespace autobuild {
namespace {

std::vector<Configuration> current_outlines(const SearchSpace& search_space) {
  std::vector<Configuration> outlines = search_space.outlines;
  std::erase_if(outlines,
                [&](const Configuration& each) { return search_space.is_outdated(each.toolchain); });
  return outlines;
}

// `chosen` holds the common configurations.
std::vector<Configuration> choose_configurations(std::vector<Configuration> chosen,
                                                 const SearchSpace& search_space, const ProgramRecord& record,
                                                 const CollectOptions& options) {
  const size_t count = options.configurations;
  // Each program draws other refinements, so that together they cover all.
  const uint64_t seed = options.seed + std::stoull(hash_of(record.program).substr(0, 8), nullptr, 16);
  std::ranges::copy(with_refinements(search_space.spaces, chosen, options.refinements, seed),
                    std::back_inserter(chosen));
  if (chosen.size() == count) return chosen;
  const std::vector<Configuration> outlines = current_outlines(search_space);
  const auto predictions = Advisor(default_model()).predict(record.features, record.processor, outlines);
  std::ranges::copy(least_certain(outlines, predictions, chosen, count - chosen.size()),
                    std::back_inserter(chosen));
  return chosen;
}

// Adds a row for each trial to the record. Returns the reasons of those that failed, one on each line.
std::string add_rows(const PreparedProject& project, const TrialSet& trial_set, const TrialRunner& runner,
                     const std::map<TrialId, Timing>& timings, int rounds, ProgramRecord& record) {
  // A function's share of the time says nothing of a metric, or of a weighted mean of workloads.
  const bool times_functions = !project.settings.metric && project.settings.runs().size() == 1;
  FunctionRows function_rows(project);
  std::map<TrialId, std::vector<FunctionRow>> functions;
  for (const auto& [id, timing] : timings) {
    if (times_functions)
      functions[id] = function_rows.of_build(runner.part_slot(id), timing.samples, timing.speedup);
  }
  record.baseline_seconds = timings.at(baseline_id).seconds;
  record.functions = functions[baseline_id];
  std::string reasons;
  for (const Trial& trial : trial_set.trials()) {
    const TrialId timed = trial_set.twin_of(trial.number);
    Measurement& row = record.measurements.emplace_back(Measurement{
        .configuration = trial.configuration, .status = trial.status, .build_seconds = trial.build_seconds});
    if (!timings.contains(timed)) {
      const Trial& failed = trial_set.trial(timed);
      row.status = failed.status;
      row.cause = cause_of(failed);
      reasons += fmt::format("{}: {}\n", describe(trial.configuration), failed.reason);
      continue;
    }
    const Timing& timing = timings.at(timed);
    row.speedup = timing.speedup;
    row.sets = timing.sets;
    row.runs = rounds;
    row.functions = functions[timed];
    if (timed == trial.number) row.seconds = timing.seconds;
  }
  return reasons;
}

// Returns what add_rows does.
std::string measure_configurations(const PreparedProject& project, const Profile& profile,
                                   const CollectOptions& options, ProgramRecord& record, Observer& observer) {
  SearchSpace search_space = make_search_space(project, profile, observer);
  const Budget unlimited(Seconds(1e9));
  LocalExecutor executor(project, search_space, unlimited, observer, profile);
  executor.build_only(parts_worth_building(project, profile.hot_sources));
  executor.runner().sample_estimates();
  executor.keep_remarks();
  if (!project.settings.metric) gather_own_remarks(project, profile.hot_sources.parts().sources);
  project.workspace->forget_profiles();
  TrialObserver silent;
  TrialSet trial_set(executor, search_space.spaces, executor.baseline_runs(), options.seed, silent,
                     [](const auto&) {});
  const std::vector<Configuration> common = common_configurations(
      current_outlines(search_space), std::min(options.configurations - options.refinements, common_count));
  const std::vector<Configuration> chosen = choose_configurations(common, search_space, record, options);
  size_t common_rows = 0;
  // Trials are built a few at a time, since each batch shows which compilers fail and need not be tried
  // again.
  for (size_t index = 0; index < chosen.size();) {
    std::vector<Pick> batch;
    for (; index < chosen.size() && batch.size() < 2 * executor.parallel_builds(); ++index) {
      if (search_space.dropped.contains(chosen[index].toolchain)) continue;
      batch.push_back({chosen[index]});
      if (index < common.size()) ++common_rows;
    }
    trial_set.verify(trial_set.enter(batch, unlimited.left()), unlimited.left());
  }
  observer.activity("timing " + record.program);
  const std::map<TrialId, Timing> timings = time_in_rounds(trial_set, options.rounds, options.seed);
  std::string reasons = add_rows(project, trial_set, executor.runner(), timings, options.rounds, record);
  for (size_t row = 0; row < common_rows; ++row) record.measurements[row].common = true;
  return reasons;
}

// Failures are kept apart from the rows, because their messages hold private paths and the program's own
// output.
fs::path failure_file(const fs::path& dataset, const fs::path& root) {
  return dataset / "failures" / fmt::format("{}.{}.log", root.filename().string(), this_processor().type());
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
      prepare({root, settings, options.workspace_base, options.jobs}, {.finds_part = true}, observer);
  const std::string type = project.baseline.processor.type();
  if (is_known(type)) return {name, "skipped", 0, known, type};
  // Cachegrind would be far too slow to reach the end of a part.
  const Profile profile =
      profile_program(project, {.simulate = !project.part, .locality = true, .hot_only = true}, observer);
  ProgramRecord record{name, project.baseline.processor, profile.features, {}, {}, settings.origin};
  const std::string reasons =
      options.profile_only ? "" : measure_configurations(project, profile, options, record, observer);
  store_record(options.dataset, record);
  fs::remove(failure_file(options.dataset, root));
  // These belong to the stored rows, so they have a file that a later success leaves alone.
  if (!reasons.empty())
    write_atomically(failure_file(options.dataset, root).replace_extension(".rows.log"), reasons);
  project.workspace->empty(false);
  return {name, "measured", record.measurements.size(), "", type};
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
