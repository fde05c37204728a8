#include "tuner/slurm/cluster_tuning.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "datasets/store.hpp"
#include "project/project_lock.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "tuner/parallel/search_folder.hpp"
#include "tuner/slurm/allocation.hpp"

namespace autobuild {
namespace {

// Added to each task's time limit, for its start and for an overrun of the budget.
constexpr Seconds time_to_spare{300};

Words command_of(Words words, const ClusterOptions& cluster) {
  append(words, cluster.arguments);
  return words;
}

Collected collected_by(const Task& task, const TaskFolders& folders) {
  const Json result = folders.result_of(task);
  if (result.contains("programs")) return result["programs"].at(0);
  return {task.subject, "failed", 0, result.value("error", ""), ""};
}

PlacedTuning tuning_of(const Task& task, const TaskFolders& folders) {
  const fs::path folder = folders.folder_of(task);
  PlacedTuning tuning{.placement = task.placement, .result = folder / "result.json"};
  if (const std::vector<LockEntry> entries = read_lock(folder); !entries.empty()) {
    tuning.entry = entries.front();
  } else {
    tuning.error = folders.result_of(task).value("error", "no trial could be built");
  }
  return tuning;
}

fs::path shared_folder_of(const Placement& placement, const TaskFolders& folders) {
  return folders.folder() / ("search-" + hash_of(placement.label()));
}

// The tasks of one placement share one search.
std::vector<Task> tuning_tasks(const Settings& settings, const ClusterOptions& cluster,
                               const TaskFolders& folders) {
  const int nodes_each = nodes_of_launcher(settings.launcher);
  const int count = cluster.nodes.value_or(nodes_each) / nodes_each;
  if (count == 0)
    throw UsageError(fmt::format("--nodes must be at least the {} that the launcher asks for", nodes_each));
  std::vector<Task> tasks;
  for (const Placement& placement : cluster.placements) {
    reset_folder(shared_folder_of(placement, folders));
    for (int index = 1; index <= count; ++index) {
      Task& task = tasks.emplace_back(
          Task{count > 1 ? fmt::format("task {}", index) : "tune", placement, {}, nodes_each});
      task.arguments = command_of({"tune", "--results", folders.folder_of(task)}, cluster);
      if (count > 1) {
        append(task.arguments, {"--shared-search", shared_folder_of(placement, folders)});
        remove_tree(folders.folder_of(task));
      }
      fs::remove(folders.folder_of(task) / lock_file);
    }
  }
  return tasks;
}

// The task that finished a placement's tuning, or else the one that best tells why none did.
const Task& deciding_task(const std::vector<Task>& tasks, const Placement& placement,
                          const TaskFolders& folders) {
  return *std::ranges::max_element(tasks, {}, [&](const Task& task) {
    const bool has_ended = folders.has_ended(task);
    return std::tuple(task.placement == placement,
                      has_ended && fs::exists(folders.folder_of(task) / lock_file),
                      folders.result_of(task).value("status", "") != "helped", has_ended);
  });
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
  const TaskFolders folders(options.dataset / ".slurm", cluster.workspace);
  JobArrayRunner array_runner(folders, observer);
  const Dataset existing = load_dataset({options.dataset});
  for (const std::string& warning : existing.warnings) observer.note(warning);
  std::vector<Collected> results;
  std::vector<Task> tasks;
  for (const Placement& placement : cluster.placements) {
    for (const fs::path& root : projects) {
      const Task task{root.filename(), placement,
                      command_of({"collect", root, "--output", fs::absolute(options.dataset)}, cluster)};
      // Only a node can tell its processor type, but an earlier task on this placement may have recorded it.
      const std::string type = collected_by(task, folders).processor_type;
      if (!options.profile_only && existing.has_rows(task.subject, type)) {
        results.push_back({task.subject, "skipped", 0, "", type});
      } else {
        tasks.push_back(task);
      }
    }
  }
  array_runner.run(tasks);
  for (const Task& task : tasks) {
    results.push_back(collected_by(task, folders));
    if (results.back().status == "failed") observer.note(task.label() + ": " + results.back().reason);
  }
  return results;
}

std::vector<PlacedTuning> tune_on_cluster(const ProjectOptions& project, const ClusterOptions& cluster,
                                          Observer& observer) {
  require_run(project.settings);
  read_lock(project.root);  // A damaged lock is better reported now than after the work.
  const ProjectLock busy(project.root);
  const TaskFolders folders(state_folder(project.root) / "slurm", cluster.workspace);
  const bool may_use_allocation = cluster.nodes && cluster.placements == std::vector<Placement>(1);
  const Words allocation = may_use_allocation ? allocated_nodes() : Words();
  if (!allocation.empty() && std::cmp_greater(cluster.nodes.value_or(1), allocation.size())) {
    throw UsageError(fmt::format("--nodes asks for more than the {} of this allocation",
                                 counted(allocation.size(), "node")));
  }
  // This stops an earlier command's tasks, which must not write to the folders that are made next.
  std::optional<JobArrayRunner> array_runner;
  if (allocation.empty()) array_runner.emplace(folders, observer);
  const std::vector<Task> tasks = tuning_tasks(project.settings, cluster, folders);
  const TaskEnded ended = [&](const Task& task) {
    if (folders.has_ended(task) && fs::exists(folders.folder_of(task) / lock_file)) return true;
    SearchFolder(shared_folder_of(task.placement, folders)).note_end_of(folders.folder_of(task));
    return false;
  };
  if (array_runner) {
    array_runner->run(tasks, 1.1 * project.settings.budget + time_to_spare, ended);
  } else {
    run_in_allocation(folders, tasks, allocation, project.settings.launcher, ended, observer);
  }
  std::vector<PlacedTuning> tunings;
  tunings.reserve(cluster.placements.size());
  for (const Placement& placement : cluster.placements)
    tunings.push_back(tuning_of(deciding_task(tasks, placement, folders), folders));
  merge_into_lock(project.root, tunings);
  return tunings;
}

}  // namespace autobuild
