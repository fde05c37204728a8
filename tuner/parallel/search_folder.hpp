#pragma once

// The folder through which the workers of one search meet. It needs no locks and no server, so it may be on a
// network file system: each worker appends to a file of its own, and a claim is the making of a folder.

#include "project/workspace/workspace.hpp"
#include "tuner/parallel/shared_trials.hpp"

namespace autobuild {

class SearchFolder {
 public:
  explicit SearchFolder(fs::path folder) : folder_(std::move(folder)) {}

  // A new worker's access to the trials. The logs of those that it adopts are copied to its workspace's.
  std::unique_ptr<SharedTrials> join(const Workspace& workspace) const;
  fs::path logs_of_this_process() const;
  fs::path pgo_data() const { return folder_ / "pgo"; }

  // The first node decides the processor type. Returns whether this is it.
  bool admits(const std::string& processor_type) const { return hold("type", processor_type); }
  // Makes the task the coordinator, unless another one is.
  bool try_to_coordinate(const std::string& task) const { return hold("coordinator", task); }
  // Lets another task take over, if this one was the coordinator.
  void note_end_of(const std::string& task) const;

  // Tells all workers that no more trials are wanted.
  void close() const;
  bool is_closed() const;

 private:
  bool hold(const std::string& name, const std::string& value) const;

  fs::path folder_;
};

}  // namespace autobuild
