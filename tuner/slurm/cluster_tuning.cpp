#include "tuner/slurm/cluster_tuning.hpp"

#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "project/project_lock.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// Added to each task's time limit, for its start and for an overrun of the budget.
constexpr Seconds time_to_spare{300};

Words command_of(Words words, const ClusterOptions& cluster) {
  append(words, cluster.arguments);
  return words;
}

Collected collected_by(const Task& task, const JobArrayRunner& array_runner) {
  const Json result = array_runner.result_of(task);
  if (result.contains("programs")) return result["programs"].at(0);
  return {task.subject, "failed", 0, result.value("error", ""), ""};
}

PlacedTuning tuning_of(const Task& task, const JobArrayRunner& array_runner) {
  const fs::path folder = array_runner.folder_of(task);
  PlacedTuning tuning{.placement = task.placement, .result = folder / "result.json"};
  if (const std::vector<LockEntry> entries = read_lock(folder); !entries.empty()) {
    tuning.entry = entries.front();
  } else {
    tuning.error = array_runner.result_of(task).value("error", "no trial could be built");
  }
  return tuning;
}

void merge_into_lock(const fs::path& root, std::vector<PlacedTuning>& tunings) {
  std::map<std::string, PlacedTuning*> best;
  for (PlacedTuning& tuning : tunings) {
    if (!tuning.entry) continue;
    PlacedTuning*& kept = best.emplace(tuning.entry->type, &tuning).first->second;
    if (tuning.entry->certain_gain() > kept->entry->certain_gain()) kept = &tuning;
  }
  for (const auto& [type, tuning] : best) {
    const fs::path folder = tuning->result.parent_path();
    if (fs::exists(folder / cmake_options_file))
      write_atomically(root / cmake_options_file, read_file(folder / cmake_options_file));
    write_lock(root, *tuning->entry, profiles_of(folder, *tuning->entry));
    tuning->locked = true;
  }
}

}  // namespace

std::vector<Collected> collect_on_cluster(const CollectOptions& options, const ClusterOptions& cluster,
                                          Observer& observer) {
  const std::vector<fs::path> projects = find_projects(options.folders);
  JobArrayRunner array_runner(options.dataset / ".slurm", cluster.workspace, observer);
  const Dataset existing = load_dataset({options.dataset});
  for (const std::string& warning : existing.warnings) observer.note(warning);
  std::vector<Collected> results;
  std::vector<Task> tasks;
  for (const Placement& placement : cluster.placements) {
    for (const fs::path& root : projects) {
      const Task task{root.filename(), placement,
                      command_of({"collect", root, "--output", fs::absolute(options.dataset)}, cluster)};
      // Only a node can tell its processor type, but an earlier task on this placement may have recorded it.
      const std::string type = collected_by(task, array_runner).processor_type;
      if (!options.profile_only && existing.has_rows(task.subject, type)) {
        results.push_back({task.subject, "skipped", 0, "", type});
      } else {
        tasks.push_back(task);
      }
    }
  }
  array_runner.run(tasks);
  for (const Task& task : tasks) {
    results.push_back(collected_by(task, array_runner));
    if (results.back().status == "failed") observer.note(task.label() + ": " + results.back().reason);
  }
  return results;
}

std::vector<PlacedTuning> tune_on_cluster(const ProjectOptions& project, const ClusterOptions& cluster,
                                          Observer& observer) {
  require_run(project.settings);
  read_lock(project.root);  // A damaged lock is better reported now than after the work.
  const ProjectLock busy(project.root);
  JobArrayRunner array_runner(state_folder(project.root) / "slurm", cluster.workspace, observer);
  std::vector<Task> tasks;
  for (const Placement& placement : cluster.placements) {
    Task& task = tasks.emplace_back(Task{"tune", placement, {}});
    task.arguments = command_of({"tune", "--results", array_runner.folder_of(task)}, cluster);
    fs::remove(array_runner.folder_of(task) / lock_file);
  }
  array_runner.run(tasks, 1.1 * project.settings.budget + time_to_spare);
  std::vector<PlacedTuning> tunings;
  tunings.reserve(tasks.size());
  for (const Task& task : tasks) tunings.push_back(tuning_of(task, array_runner));
  merge_into_lock(project.root, tunings);
  return tunings;
}

}  // namespace autobuild
