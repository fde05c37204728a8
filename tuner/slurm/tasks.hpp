#pragma once

// The autobuild commands that run on a cluster's nodes, and the files through which they report.

#include <functional>

#include "support/files/file_lock.hpp"
#include "support/files/json.hpp"
#include "tuner/slurm/slurm.hpp"

namespace autobuild {

// How often a task is started before it is given up.
inline constexpr int most_task_attempts = 3;

struct ClusterOptions {
  std::vector<Placement> placements;
  Words arguments;           // the user's own flags, for each task's command
  fs::path workspace;        // If empty, each task works in its node's temporary folder.
  std::optional<int> nodes;  // How many nodes of each placement share one tuning.
};

struct Task {
  std::string subject;
  Placement placement;
  Words arguments;  // The arguments of the autobuild command, which runs in the current folder.
  int nodes = 1;    // How many nodes its launcher needs.

  std::string label() const { return printable(subject + " on " + placement.label()); }
};

// Is told of each task that has ended or was lost. It returns true if the other tasks of that placement are
// no longer needed.
using TaskEnded = std::function<bool(const Task&)>;

class TaskFolders {
 public:
  // `folder` must be on a file system that the nodes share. Throws Failure if another command is using it.
  TaskFolders(const fs::path& folder, fs::path workspace);

  const fs::path& folder() const { return folder_; }
  // The name of this folder's jobs and steps in Slurm.
  std::string job_name() const;

  // The folder with the task's log and result. A later command gets the same folder for the same task.
  fs::path folder_of(const Task& task) const;
  fs::path script_of(const Task& task) const { return folder_of(task) / "task.sh"; }
  // Writes the task's script, and removes its last result.
  void prepare(const Task& task) const;
  bool has_ended(const Task& task) const;
  // What the task printed when it last ended, or an error document if it was lost.
  Json result_of(const Task& task) const;

 private:
  fs::path folder_;
  fs::path workspace_;
  FileLock busy_;
};

}  // namespace autobuild
