#pragma once

// Runs autobuild commands as Slurm job arrays, waits for them, and submits lost tasks again.

#include "measure/observer.hpp"
#include "support/files/file_lock.hpp"
#include "support/files/json.hpp"
#include "tuner/slurm/slurm.hpp"

namespace autobuild {

struct ClusterOptions {
  std::vector<Placement> placements;
  Words arguments;     // the user's own flags, for each task's command
  fs::path workspace;  // If empty, each task works in its node's temporary folder.
};

struct Task {
  std::string subject;
  Placement placement;
  Words arguments;  // The arguments of the autobuild command, which runs in the current folder.

  std::string label() const { return printable(subject + " on " + placement.label()); }
};

class JobArrayRunner {
 public:
  // `folder` must be on a file system that the nodes share. The constructor cancels any tasks that a killed
  // command left behind, and throws Failure if another command is using the folder.
  JobArrayRunner(const fs::path& folder, fs::path workspace, Observer& observer);

  // Runs the tasks, with one array at a time for each placement. A task that ends without a result is
  // submitted again, at most twice. An error or an interruption cancels all tasks.
  void run(const std::vector<Task>& tasks, std::optional<Seconds> time_limit = {});

  // The folder with the task's log and result. A later command gets the same folder for the same task.
  fs::path folder_of(const Task& task) const;

  // What the task printed when it last ended, or an error document if it was lost.
  Json result_of(const Task& task) const;

 private:
  class PlacementQueue;
  bool has_ended(const Task& task) const;
  std::vector<QueuedTask> look_at_queue();

  fs::path folder_;
  fs::path workspace_;
  Observer& observer_;
  size_t array_limit_;
  FileLock busy_;
  std::string name_;
};

}  // namespace autobuild
