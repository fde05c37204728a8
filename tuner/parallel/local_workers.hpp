#pragma once

#include <sys/types.h>

#include "tuner/parallel/places.hpp"
#include "tuner/parallel/search_folder.hpp"

namespace autobuild {

// Runs a worker on each place but the first, to which it restricts this process while it lives. The workers
// are forked, so they know all that this process has learned of the project. Each has a workspace inside
// ours.
class LocalWorkers {
 public:
  LocalWorkers(const SearchSetup& setup, const Places& places, const SearchFolder& folder,
               LocalExecutor& own_executor, Observer& observer);
  LocalWorkers(const LocalWorkers&) = delete;
  LocalWorkers& operator=(const LocalWorkers&) = delete;
  // Stops the workers with all that they have started, and gives this process its cores back.
  ~LocalWorkers();

  // The folder with the workers' workspaces.
  static fs::path folder_in(const Workspace& workspace) { return workspace.folder() / "workers"; }

 private:
  const PreparedProject& project_;
  LocalExecutor& own_executor_;
  Observer& observer_;
  int all_jobs_;
  ProcessorSet all_processors_;
  std::vector<pid_t> workers_;
};

}  // namespace autobuild
