#pragma once

#include "measure/observer.hpp"
#include "tuner/slurm/tasks.hpp"

namespace autobuild {

// Runs the tasks at once as steps of the allocation that this process is in, each on its own share of
// `nodes`. If a task is lost and still needed once the others have ended, it starts again on nodes where none
// was lost. `launcher` is the project's.
void run_in_allocation(const TaskFolders& folders, const std::vector<Task>& tasks, const Words& nodes,
                       const std::string& launcher, const TaskEnded& ended, Observer& observer);

}  // namespace autobuild
