#pragma once

// `collect --slurm` and `tune --slurm`. Each task runs the ordinary command on nodes of its own.

#include "lock/lock.hpp"
#include "tuner/collect/collect.hpp"
#include "tuner/slurm/job_array.hpp"

namespace autobuild {

// One result for each project and placement.
std::vector<Collected> collect_on_cluster(const CollectOptions& options, const ClusterOptions& cluster,
                                          Observer& observer);

struct PlacedTuning {
  Placement placement;
  std::optional<LockEntry> entry;  // nothing if it failed
  std::string error;
  bool locked = false;  // False if another placement has the same processor type and a more certain gain.
  fs::path result;      // The JSON document that its `tune` printed.
};

// Tunes on each placement, and merges the entries into the project's lock.
std::vector<PlacedTuning> tune_on_cluster(const ProjectOptions& project, const ClusterOptions& cluster,
                                          Observer& observer);

}  // namespace autobuild
