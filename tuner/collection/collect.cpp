#include "tuner/collection/collect.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "selector/advisor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tuner/collection/panel.hpp"
#include "tuner/collection/sampling.hpp"
#include "tuner/profiling.hpp"

namespace autobuild {
namespace {

std::vector<Configuration> choose_configurations(const Toolbox& toolbox, const ProgramRecord& record,
                                                 size_t count) {
  std::vector<Configuration> space = toolbox.outlines;
  std::erase_if(space, [&](const Configuration& each) { return toolbox.is_outdated(each.toolchain); });
  std::vector<Configuration> chosen = common_configurations(space, std::min(count, common_count));
  if (chosen.size() == std::min(count, space.size())) return chosen;
  const auto predictions = Advisor(default_model()).predict(record.features, record.processor, space);
  std::ranges::copy(least_certain(space, predictions, chosen, count - chosen.size()),
                    std::back_inserter(chosen));
  return chosen;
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
  Session session({root, settings, options.workspace_base, options.jobs}, observer);
  Baseline baseline = build_baseline(session, nullptr);
  const std::string type = baseline.processor.type();
  if (is_known(type)) return {name, "skipped", 0, known, type};
  run_baseline(session, baseline, nullptr);
  Examiner examiner(session, baseline, 2);
  const Profile profile = profile_program(session, baseline, {.simulate = true, .locality = true});
  ProgramRecord record{name, baseline.processor, profile.features, {}, {}, settings.origin};
  if (!options.profile_only) {
    Toolbox toolbox = open_toolbox(session, baseline, baseline.processor, profile);
    const Budget unlimited(Seconds(1e9));
    Workshop workshop(session, baseline, toolbox, examiner, unlimited);
    session.workspace().forget_profiles();
    Panel panel(workshop, toolbox.spaces, baseline.identity);
    const std::vector<Configuration> chosen = choose_configurations(toolbox, record, options.configurations);
    // A few at a time, since each batch learns which compilers fail and whether contraction must be off.
    for (size_t index = 0; index < chosen.size();) {
      std::vector<Panel::Pick> batch;
      for (; index < chosen.size() && batch.size() < 2 * workshop.lanes(); ++index) {
        if (!toolbox.dropped.contains(chosen[index].toolchain))
          batch.push_back({chosen[index], index < common_count});
      }
      panel.add(batch);
    }
    observer.activity("timing " + name);
    panel.time(options.rounds, options.seed, record);
  }
  store_record(options.dataset, record);
  session.workspace().empty(false);
  return {name, "measured", record.measurements.size(), "", type};
}

// Apart from the rows, since a failure's message holds paths and the program's own words.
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
