#include "tuner/collect.hpp"

#include <fmt/core.h>

#include <cmath>

#include "datasets/store.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/profiling.hpp"
#include "tuner/workshop.hpp"

namespace autobuild {
namespace {

std::vector<fs::path> find_projects(const std::vector<fs::path>& folders) {
  std::map<std::string, fs::path> projects;
  for (const fs::path& folder : folders) {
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

// Builds every configuration, then times them all in the same shuffled rounds.
class Panel {
 public:
  Panel(Workshop& workshop, const Spaces& spaces, const std::string& baseline_identity)
      : workshop_(workshop), spaces_(spaces), by_identity_{{baseline_identity, baseline_entrant}} {}

  void add(const Configuration& configuration) {
    rows_.emplace_back();
    const auto repaired = spaces_.at(configuration.toolchain).without_contraction(configuration);
    build(repaired && needs_repair_ ? *repaired : configuration);
    if (!repaired || needs_repair_ || rows_.back().status != TrialStatus::wrong_output) return;
    build(*repaired);
    needs_repair_ = rows_.back().status != TrialStatus::wrong_output;
  }

  void time(int rounds, uint64_t seed, ProgramRecord& record) {
    Race race(
        [&](Entrant entrant) -> std::optional<double> {
          const Outcome outcome = workshop_.run(entrant, std::nullopt);
          if (outcome.status != TrialStatus::ok) {
            rows_[entrant - 1].status = outcome.status;
            return std::nullopt;
          }
          (entrant == baseline_entrant ? record.baseline_seconds : rows_[entrant - 1].seconds)
              .push_back(outcome.time.count());
          return outcome.cost;
        },
        seed);
    Field field;
    for (const auto& [identity, entrant] : by_identity_) field.push_back(entrant);
    for (int round = 0; round < rounds; ++round) race.round(field);

    for (const auto& [row, twin] : twins_) {
      Measurement& measurement = rows_[row];
      if (!is_among(twin, field)) {
        measurement.status = rows_[twin - 1].status;
        continue;
      }
      const Sample gains = race.gains(twin, baseline_entrant);
      measurement.speedup = std::exp(hodges_lehmann(gains));
      measurement.runs = static_cast<int>(gains.size());
    }
    record.measurements = rows_;
  }

 private:
  void build(const Configuration& configuration) {
    const auto entrant = static_cast<Entrant>(rows_.size());
    Measurement& row = rows_.back();
    const BuildOutcome built = workshop_.build({{entrant, configuration}}, workshop_.time_left()).at(entrant);
    row = {.configuration = configuration, .build_seconds = built.elapsed.count()};
    row.status = !built.failure.empty()                  ? TrialStatus::build_failed
                 : by_identity_.contains(built.identity) ? TrialStatus::duplicate
                                                         : workshop_.run(entrant, std::nullopt).status;
    if (row.status == TrialStatus::ok) by_identity_[built.identity] = entrant;
    if (row.status == TrialStatus::ok || row.status == TrialStatus::duplicate)
      twins_[entrant - 1] = by_identity_.at(built.identity);
    if (row.status != TrialStatus::ok) workshop_.release(entrant);
  }

  Workshop& workshop_;
  const Spaces& spaces_;
  std::vector<Measurement> rows_;
  std::map<std::string, Entrant> by_identity_;
  std::map<size_t, Entrant> twins_;  // row -> the entrant that is timed for it
  bool needs_repair_ = false;
};

Collected collect_project(const fs::path& root, const CollectOptions& options, const Dataset& existing,
                          Observer& observer) {
  const std::string name = root.filename();
  const auto is_known = [&](const Processor& processor) {
    return !options.profile_only && std::ranges::any_of(existing.records, [&](const ProgramRecord& record) {
      return record.program == name && record.processor.type() == processor.type() &&
             !record.measurements.empty();
    });
  };
  const Settings settings = load_settings(root);
  if (settings.launcher.empty() && is_known(this_processor())) return {name, Collected::Status::skipped};
  Session session({root, settings, options.workspace_base, options.jobs}, observer);
  Baseline baseline = build_baseline(session, nullptr);
  if (is_known(baseline.processor)) return {name, Collected::Status::skipped};
  run_baseline(session, baseline, nullptr);
  Examiner examiner(session, baseline, 2);
  const Profile profile = profile_program(session, baseline, {.simulate = true});
  ProgramRecord record{name, baseline.processor, profile.features, {}, {}};
  if (!options.profile_only) {
    Toolbox toolbox = open_toolbox(session, baseline, baseline.processor, profile);
    std::erase_if(toolbox.outlines,
                  [&](const Configuration& each) { return toolbox.is_outdated(each.toolchain); });
    const Budget unlimited(Seconds(1e9));
    Workshop workshop(session, baseline, toolbox, examiner, unlimited);
    session.workspace().forget_profiles();
    Panel panel(workshop, toolbox.spaces, baseline.identity);
    for (const Configuration& configuration :
         common_configurations(toolbox.outlines, options.configurations)) {
      if (!toolbox.dropped.contains(configuration.toolchain)) panel.add(configuration);
    }
    observer.activity("timing " + name);
    panel.time(options.rounds, options.seed, record);
  }
  store_record(options.dataset, record);
  session.workspace().empty(false);
  return {name, Collected::Status::measured, record.measurements.size()};
}

}  // namespace

std::vector<Configuration> common_configurations(std::vector<Configuration> space, size_t count) {
  const auto order = [](const Configuration& configuration) {
    Configuration any_version = configuration;
    any_version.toolchain = name_of(configuration.family());
    return std::pair(!is_standard_recipe(configuration), hash_of(describe(any_version)));
  };
  std::ranges::sort(space, {}, order);
  // The families take turns, though Clang has more options.
  std::map<Family, int> taken;
  std::multimap<int, Configuration> by_turn;
  for (const Configuration& configuration : space)
    by_turn.emplace(taken[configuration.family()]++, configuration);
  std::vector<Configuration> chosen;
  for (const auto& [turn, configuration] : by_turn) {
    if (chosen.size() < count) chosen.push_back(configuration);
  }
  return chosen;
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
      results.push_back({root.filename(), Collected::Status::failed, 0, error.what()});
      observer.note(error.what());
    }
  }
  return results;
}

}  // namespace autobuild
