#include "tuner/slurm/job_array.hpp"

#include <fmt/core.h>

#include <deque>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/interrupt.hpp"

namespace autobuild {
namespace {

constexpr Seconds shortest_pause{0.5};
constexpr Seconds longest_pause{30};
constexpr Seconds longest_outage{900};

std::string describe_queue(const std::vector<QueuedTask>& queue) {
  std::map<std::string, int> counts;
  for (const QueuedTask& task : queue) ++counts[task.state];
  Words parts;
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, state));
  return join(parts, ", ");
}

}  // namespace

// The waiting and submitted tasks of one placement.
class JobArrayRunner::PlacementQueue {
 public:
  explicit PlacementQueue(JobArrayRunner& array_runner) : array_runner_(array_runner) {}

  void add(const Task& task) { waiting_.push_back({&task, 0}); }

  // Removes the tasks that have ended, queues the lost ones again, and returns how many are now done. `queue`
  // must have been read before this call, so that a task which ends in between is not taken for lost.
  size_t review(const std::vector<QueuedTask>& queue, const TaskEnded& ended) {
    const size_t before = waiting_.size() + submitted_.size();
    std::vector<Entry> lost;
    bool is_done = false;
    std::erase_if(submitted_, [&](const Entry& entry) {
      const bool has_ended = array_runner_.folders_.has_ended(*entry.task);
      if (!has_ended &&
          std::ranges::count(queue, fmt::format("{}_{}", array_, entry.index), &QueuedTask::id) > 0)
        return false;
      if (!has_ended) lost.push_back(entry);
      is_done = ended(*entry.task) || is_done;
      return true;
    });
    if (is_done) {
      if (!submitted_.empty()) cancel_job(array_);
      submitted_.clear();
      waiting_.clear();
      return before;
    }
    for (const Entry& entry : lost) {
      const bool again = entry.attempts < most_task_attempts;
      array_runner_.observer_.note(
          fmt::format("{} was lost; {}", entry.task->label(),
                      again ? "submitting it again if it is still needed" : "giving up"));
      if (again) waiting_.push_back(entry);
    }
    return before - waiting_.size() - submitted_.size();
  }

  // Submits the next array once the last one has ended. Returns whether it submitted one.
  bool go_on(std::optional<Seconds> time_limit) {
    if (!submitted_.empty() || waiting_.empty()) return false;
    // Each task counts against the site's limit on submitted jobs. Only a refusal shows how much room that
    // leaves.
    const bool had_jobs = is_at_limit_ && has_queued_jobs();
    for (size_t tasks = std::min(waiting_.size(), is_at_limit_ ? 1 : array_runner_.array_limit_); tasks > 0;
         tasks /= 2) {
      if (try_to_submit(tasks, time_limit)) return true;
    }
    if (is_at_limit_ && !had_jobs)
      throw Failure(
          "Slurm refuses even one job, for its limit on submitted jobs, although you have none in the queue");
    if (!std::exchange(is_at_limit_, true))
      array_runner_.observer_.note("waiting for room under the limit on submitted jobs");
    return false;
  }

 private:
  bool try_to_submit(size_t tasks, std::optional<Seconds> time_limit) {
    std::string script = "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n";
    for (size_t index = 0; index < tasks; ++index)
      script += fmt::format("{}) exec sh {} ;;\n", index,
                            shell_quote(array_runner_.folders_.script_of(*waiting_[index].task)));
    // Slurm keeps its own copy, so one file serves all arrays.
    const JobArray array{array_runner_.name_,
                         waiting_.front().task->placement,
                         array_runner_.folders_.folder() / "array.sh",
                         tasks,
                         time_limit,
                         waiting_.front().task->nodes};
    write_file(array.script, script + "esac\n");
    const std::optional<std::string> id = submit(array);
    if (!id) return false;
    array_ = *id;
    is_at_limit_ = false;
    for (; submitted_.size() < tasks; waiting_.pop_front())
      submitted_.push_back({waiting_.front().task, waiting_.front().attempts + 1, submitted_.size()});
    array_runner_.observer_.step("submit", fmt::format("job {}: {} on {}", array_, counted(tasks, "task"),
                                                       printable(array.placement.label())));
    return true;
  }

  struct Entry {
    const Task* task;
    int attempts;
    size_t index = 0;  // In its array.
  };
  JobArrayRunner& array_runner_;
  std::deque<Entry> waiting_;
  std::vector<Entry> submitted_;
  std::string array_;
  bool is_at_limit_ = false;  // Whether not even one task was accepted the last time.
};

JobArrayRunner::JobArrayRunner(const TaskFolders& folders, Observer& observer)
    : folders_(folders), observer_(observer), array_limit_(array_limit()), name_(folders.job_name()) {
  if (queued_tasks(name_).empty()) return;
  observer_.note("cancelling the tasks that an earlier command left behind");
  cancel_tasks(name_);
  while (!look_at_queue().empty()) pause_for(4 * shortest_pause);
}

// Reads the queue, and keeps trying while Slurm's controller is down, since jobs outlive its restart.
std::vector<QueuedTask> JobArrayRunner::look_at_queue() {
  for (const Seconds started = now();; pause_for(longest_pause)) {
    try {
      return queued_tasks(name_);
    } catch (const Failure& error) {
      if (now() - started > longest_outage) throw;
      observer_.note(fmt::format("trying again, after {}", error.what()));
    }
  }
}

void JobArrayRunner::run(const std::vector<Task>& tasks, std::optional<Seconds> time_limit,
                         const TaskEnded& ended) try {
  std::map<Placement, PlacementQueue> placement_queues;
  for (const Task& task : tasks) {
    folders_.prepare(task);
    placement_queues.try_emplace(task.placement, *this).first->second.add(task);
  }
  std::string said;
  Seconds pause = shortest_pause;
  for (size_t done = 0; done < tasks.size(); pause = std::min(1.1 * pause, longest_pause)) {
    for (auto& [placement, placement_queue] : placement_queues) {
      if (placement_queue.go_on(time_limit)) pause = shortest_pause;
    }
    pause_for(pause);
    const std::vector<QueuedTask> queue = look_at_queue();
    for (auto& [placement, placement_queue] : placement_queues) done += placement_queue.review(queue, ended);
    const std::string state = fmt::format("{} of {} done{}{}", done, counted(tasks.size(), "task"),
                                          queue.empty() ? "" : "; ", describe_queue(queue));
    if (std::exchange(said, state) != state) observer_.step("slurm", state);
  }
} catch (...) {
  cancel_tasks(name_);
  throw;
}

}  // namespace autobuild
