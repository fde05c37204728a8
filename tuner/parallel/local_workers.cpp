#include "tuner/parallel/local_workers.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/interrupt.hpp"

namespace autobuild {
namespace {

constexpr const char* worker_error_file = "error";

// Returns the processors that this process had before.
ProcessorSet settle_on(const Places& places, size_t index, const PreparedProject& project,
                       LocalExecutor& executor) {
  const auto count = static_cast<int>(places.cores.size());
  project.builder->set_jobs(
      std::clamp<int>(project.builder->jobs() / count, 1, static_cast<int>(places.cores[index].size())));
  project.verified.value().share_memory(count);
  executor.set_build_slowdown(places.build_slowdown);
  return run_only_on(places.cores[index]);
}

// The life of a forked worker. It closes `copying` once it has copied what it needs of the workspace.
[[noreturn]] void work_on_place(SearchSetup setup, const Places& places, size_t index,
                                const SearchFolder& folder, int copying) {
  const PreparedProject& project = setup.project;
  const fs::path before = project.workspace->folder();
  const fs::path own = LocalWorkers::folder_in(*project.workspace) / std::to_string(index);
  try {
    project.machine->branch_off();
    project.builder->branch_off(own, folder.logs_of_this_process());
    close(copying);
    setup.profile.hot_sources = setup.profile.hot_sources.after_move(before, own);
    setup.rules.seed += index << 32U;
    setup.rules.confirms = false;
    TrialObserver silent;
    Worker worker(setup, silent, [](const auto&) {});
    settle_on(places, index, project, worker.executor);
    worker.shared_search.join(folder.join(*project.workspace), places.cores.size());
    while (!folder.is_closed()) {
      worker.executor.exchange_pgo_data(folder.pgo_data());
      if (!worker.shared_search.help(worker.loop)) project.machine->rest(Seconds(1));
    }
  } catch (const std::exception& error) {
    std::ofstream(own / worker_error_file) << error.what();
    _exit(1);
  } catch (const Interrupted&) {
    _exit(0);
  }
  _exit(0);
}

}  // namespace

LocalWorkers::LocalWorkers(const SearchSetup& setup, const Places& places, const SearchFolder& folder,
                           LocalExecutor& own_executor, Observer& observer)
    : project_(setup.project),
      own_executor_(own_executor),
      observer_(observer),
      all_jobs_(project_.builder->jobs()) {
  std::array<int, 2> copying{};
  if (places.cores.empty() || pipe2(copying.data(), O_CLOEXEC) != 0) return;
  project_.workspace->activate(baseline_slot);
  project_.workspace->restore();
  project_.workspace->park();
  project_.machine->start_sharing();
  const pid_t parent = getpid();
  for (size_t index = 1; index < places.cores.size(); ++index) {
    const pid_t child = fork();
    if (child > 0) workers_.push_back(child);
    if (child != 0) continue;
    catch_interrupts();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(0);
    work_on_place(setup, places, index, folder, copying[1]);
  }
  close(copying[1]);
  for (char nothing = 0; read(copying[0], &nothing, 1) < 0 && errno == EINTR;) {
  }
  close(copying[0]);
  all_processors_ = settle_on(places, 0, project_, own_executor_);
}

LocalWorkers::~LocalWorkers() {
  if (all_processors_.empty()) return;
  for (const pid_t worker : workers_) kill(worker, SIGTERM);
  for (const pid_t worker : workers_) waitpid(worker, nullptr, 0);
  run_only_on(all_processors_);
  project_.builder->set_jobs(all_jobs_);
  if (project_.verified) project_.verified->share_memory(1);
  project_.machine->stop_sharing();
  own_executor_.set_build_slowdown(1);
  for (const fs::path& worker : list_folder(folder_in(*project_.workspace))) {
    if (std::string error; std::getline(std::ifstream(worker / worker_error_file), error))
      observer_.note("one of the workers stopped early: " + printable(error));
  }
}

}  // namespace autobuild
