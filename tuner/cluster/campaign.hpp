#pragma once

// Runs autobuild commands on a cluster, and sees each to its end.

#include "support/file_lock.hpp"
#include "support/json.hpp"
#include "tuner/cluster/slurm.hpp"
#include "tuner/observer.hpp"

namespace autobuild {

struct ClusterOptions {
  std::vector<Placement> placements;
  Words arguments;     // the user's own flags, for each task's command
  fs::path workspace;  // empty: each node's temporary folder
};

struct Task {
  std::string subject;
  Placement placement;
  Words arguments;  // of autobuild; it runs in our folder

  std::string label() const { return printable(subject + " on " + placement.label()); }
};

class Campaign {
 public:
  // The nodes must see `folder`. Ends the tasks that a killed command left behind.
  // Throws Failure if another command is using the folder.
  Campaign(const fs::path& folder, fs::path workspace, Observer& observer);

  // One array at a time for each placement. A task that ends without a result of its own is submitted again,
  // twice at most. An error or interruption cancels them all.
  void run(const std::vector<Task>& tasks, std::optional<Seconds> time_limit = {});

  // Holds the task's log, and is the same in every campaign.
  fs::path folder_of(const Task& task) const;

  // What the task printed when it last ended, or an error document if it was lost.
  Json result_of(const Task& task) const;

 private:
  class Lane;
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
