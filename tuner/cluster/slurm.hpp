#pragma once

// Slurm's own commands. Throws Failure with Slurm's words when one refuses.

#include <optional>

#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace autobuild {

// Where one processor type is to be found. An empty part is left to Slurm.
struct Placement {
  std::string partition;
  std::string constraint;

  // "big", "big/zen4" or "default"
  std::string label() const;
  auto operator<=>(const Placement&) const = default;
};

// Each partition with each constraint, once.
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
  std::optional<Seconds> time;  // of each task; otherwise the partition's
};

// Each task gets a node to itself. Gives the array's job id.
std::string submit(const JobArray& array);

struct QueuedTask {
  std::string array;  // its job id
  std::string state;  // "RUNNING", "PENDING (Resources)"
};

// This user's tasks of that name that have not ended.
std::vector<QueuedTask> queued_tasks(const std::string& name);

// Works after an interruption too.
void cancel_tasks(const std::string& name);

}  // namespace autobuild
