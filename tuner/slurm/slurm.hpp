#pragma once

// Thin functions over Slurm's commands. They throw Failure with Slurm's own message when a command fails.

#include <optional>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"
#include "support/time.hpp"

namespace autobuild {

// A partition and a constraint, which together select nodes of one processor type. An empty part is left to
// Slurm.
struct Placement {
  std::string partition;
  std::string constraint;

  // "big", "big/zen4" or "default"
  std::string label() const;
  auto operator<=>(const Placement&) const = default;
};

// Every combination of a partition and a constraint.
std::vector<Placement> placements_of(const Words& partitions, const Words& constraints);

// The most tasks in one array, from what `scontrol show config` prints.
size_t array_limit_in(const std::string& configuration);
// Throws UsageError if this machine has no Slurm.
size_t array_limit();

struct JobArray {
  std::string name;
  Placement placement;
  fs::path script;
  size_t tasks = 0;
  std::optional<Seconds> time;  // The time limit of each task. If absent, the partition's limit applies.
  int nodes = 1;                // Of each task.
};

// Submits an array in which each task gets its nodes to itself, and returns its job id. Returns nothing if
// the site's limit on submitted jobs leaves no room for it.
std::optional<std::string> submit(const JobArray& array);

// Whether this user has any job that has not ended.
bool has_queued_jobs();

struct QueuedTask {
  std::string id;     // Its array's job id and its index, as in "12_0".
  std::string state;  // "RUNNING", "PENDING (Resources)"
};

// This user's tasks of that name that have not ended.
std::vector<QueuedTask> queued_tasks(const std::string& name);

// Cancels this user's tasks of that name. It works after an interruption too.
void cancel_tasks(const std::string& name);

void cancel_job(const std::string& id);

// The nodes of the allocation that this process runs in. There are none outside `salloc` or a batch job.
Words allocated_nodes();

// Cancels the steps of that name in this allocation.
void cancel_steps(const std::string& name);

// How many nodes a launcher asks `srun` for. It is 1 for any other launcher.
int nodes_of_launcher(const std::string& launcher);

}  // namespace autobuild
