#pragma once

#include "tuner/parallel/worker.hpp"

namespace autobuild {

struct Parallelism {
  std::optional<int> places;  // How many trials the user wants at once on this machine.
  // For one of the tasks of `--nodes`: the folder that the tasks share, and this task's name.
  fs::path shared_folder;
  std::string task;
};

// Runs a tuning's trials up to its last race, on as many places and nodes as there are. Returns false if
// another node coordinates the search, and will finish the tuning.
bool run_parallel_trials(const SearchSetup& setup, const Parallelism& parallelism, Worker& worker,
                         Observer& observer);

}  // namespace autobuild
