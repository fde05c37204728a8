#include "tuner/slurm/allocation.hpp"

#include <list>
#include <utility>

#include "measure/run/runner.hpp"
#include "support/process/interrupt.hpp"

namespace autobuild {
namespace {

struct RunningStep {
  RunningStep(const Task& task, Words nodes, const Command& command)
      : task(task), nodes(std::move(nodes)), srun(command) {}

  const Task& task;
  Words nodes;
  Process srun;
};

Command step_command(const TaskFolders& folders, const Task& task, const Words& nodes,
                     const std::string& launcher) {
  // mpirun would spread its ranks over the whole allocation if it knew of it.
  const std::string forget = contains(launcher, "srun") ? "" : R"(unset $(env | grep -o '^SLURM_[A-Z_]*'); )";
  Words argv{"srun",
             "--nodes=1",
             "--ntasks=1",
             "--nodelist=" + nodes.front(),
             "--whole",
             "--overlap",
             "--mem=0",
             "--cpu-bind=none",
             "--mpi=none",
             "--export=ALL",
             "--job-name=" + folders.job_name()};
  append(argv, shell(forget + R"(exec sh "$0")"));
  argv.push_back(folders.script_of(task));
  return {.argv = argv,
          .environment = {{own_nodes_variable, join(nodes, ",")}},
          .output = folders.folder() / "slurm.log"};
}

}  // namespace

void run_in_allocation(const TaskFolders& folders, const std::vector<Task>& tasks, const Words& nodes,
                       const std::string& launcher, const TaskEnded& ended, Observer& observer) {
  std::list<RunningStep> steps;
  const auto start = [&](const Task& task, const Words& own) {
    folders.prepare(task);
    steps.emplace_back(task, own, step_command(folders, task, own, launcher));
    observer.step("submit", task.subject + " on " + printable(join(own, ",")));
  };
  const Task* lost = nullptr;
  std::optional<Words> sound_nodes;
  try {
    for (auto next = nodes.begin(); const Task& task : tasks) {
      start(task, {next, next + task.nodes});
      next += task.nodes;
    }
    bool is_done = false;
    for (int attempts = 1; !is_done && !steps.empty(); pause_for(Seconds(0.2))) {
      steps.remove_if([&](RunningStep& step) {
        if (!step.srun.wait_for({})) return false;
        if (folders.has_ended(step.task)) {
          sound_nodes = step.nodes;
        } else {
          lost = &step.task;
          observer.note(step.task.subject + " on " + printable(step.nodes.front()) + " was lost");
        }
        is_done = ended(step.task) || is_done;
        return true;
      });
      if (!is_done && steps.empty() && lost != nullptr && sound_nodes && attempts++ < most_task_attempts)
        start(*std::exchange(lost, nullptr), *sound_nodes);
    }
  } catch (...) {
    cancel_steps(folders.job_name());
    throw;
  }
  cancel_steps(folders.job_name());
}

}  // namespace autobuild
