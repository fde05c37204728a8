#include "tuner/parallel/parallel_trials.hpp"

#include "support/files/files.hpp"
#include "tuner/parallel/local_workers.hpp"

namespace autobuild {
namespace {

constexpr Seconds idle_time{0.3};

// Helps another node's search until it ends. Returns true as soon as this task can be the coordinator, as
// when that node is lost.
bool help_until_coordinator(const SearchFolder& folder, const std::string& task, const SearchSetup& setup,
                            Worker& worker) {
  while (!folder.try_to_coordinate(task)) {
    if (folder.is_closed()) return false;
    worker.executor.exchange_pgo_data(folder.pgo_data());
    if (worker.shared_search.help(worker.loop)) continue;
    setup.project.machine->rest(idle_time);
    // Whoever takes over needs the time that was kept for the end.
    if (!worker.loop.may_go_on()) setup.budget.extend(idle_time);
  }
  return true;
}

void coordinate(const SearchFolder& folder, const SearchSetup& setup, Worker& worker) {
  using Step = SharedSearch::Step;
  for (Step step = Step::worked; step != Step::ended && !folder.is_closed();) {
    if (step == Step::idle) setup.project.machine->rest(idle_time);
    worker.executor.exchange_pgo_data(folder.pgo_data());
    step = worker.shared_search.coordinate(worker.loop);
  }
  folder.close();
}

}  // namespace

bool run_parallel_trials(const SearchSetup& setup, const Parallelism& parallelism, Worker& worker,
                         Observer& observer) {
  const Workspace& workspace = *setup.project.workspace;
  const bool has_nodes = !parallelism.shared_folder.empty();
  const SearchFolder folder(has_nodes ? parallelism.shared_folder : workspace.scratch("search"));
  if (has_nodes && !folder.admits(setup.project.baseline.processor.type())) {
    observer.note("this node takes no part, as the others have another processor type");
    return false;
  }
  const Places places = folder.is_closed() ? Places() : choose_places(setup, parallelism.places, observer);
  if (places.cores.empty() && !has_nodes) {
    worker.loop.run_trials();
    return true;
  }
  worker.shared_search.join(folder.join(workspace), std::max<size_t>(places.cores.size(), has_nodes ? 2 : 1));
  {
    const LocalWorkers local_workers(setup, places, folder, worker.executor, observer);
    if (has_nodes && !help_until_coordinator(folder, parallelism.task, setup, worker)) return false;
    coordinate(folder, setup, worker);
  }
  worker.executor.exchange_pgo_data(folder.pgo_data());
  worker.shared_search.conclude(worker.loop);
  remove_tree(LocalWorkers::folder_in(workspace));
  return true;
}

}  // namespace autobuild
