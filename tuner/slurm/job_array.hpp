#pragma once

// Runs autobuild commands as Slurm job arrays, waits for them, and submits lost tasks again.

#include "measure/observer.hpp"
#include "tuner/slurm/tasks.hpp"

namespace autobuild {

class JobArrayRunner {
 public:
  // Cancels any tasks that a killed command left behind.
  JobArrayRunner(const TaskFolders& folders, Observer& observer);

  // Runs the tasks, with one array at a time for each placement. A task that ends without a result is
  // submitted again, at most twice. An error or an interruption cancels all tasks.
  void run(
      const std::vector<Task>& tasks, std::optional<Seconds> time_limit = {},
      const TaskEnded& ended = [](const Task&) { return false; });

 private:
  class PlacementQueue;
  std::vector<QueuedTask> look_at_queue();

  const TaskFolders& folders_;
  Observer& observer_;
  size_t array_limit_;
  std::string name_;
};

}  // namespace autobuild
