#include "support/process/time_slices.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <fstream>

#include "support/error.hpp"

namespace autobuild {
namespace {

struct TaskState {
  bool runs = false;
  int core = -1;  // where it last ran
};

TaskState state_of(pid_t process) {
  // The line is "pid (name) state ...", where the name may hold anything.
  constexpr size_t core_field = 36;
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line, '\0');
  const Words fields = split(line.substr(line.rfind(')') + 1));
  return fields.size() > core_field ? TaskState{fields[0] == "R", std::stoi(fields[core_field])}
                                    : TaskState();
}

void add_children(pid_t process, std::vector<pid_t>& processes) {
  std::error_code gone;
  for (fs::directory_iterator thread(fmt::format("/proc/{}/task", process), gone); thread != end(thread);
       thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) processes.push_back(child);
  }
}

// Wakes a process on one core, and leaves it free to move from there.
void continue_on(pid_t process, int core) {
  cpu_set_t allowed{};
  const bool moves =
      core >= 0 && sched_getaffinity(process, sizeof allowed, &allowed) == 0 && CPU_ISSET(core, &allowed);
  cpu_set_t only{};
  if (moves) {
    CPU_SET(core, &only);
    sched_setaffinity(process, sizeof only, &only);
  }
  kill(process, SIGCONT);
  if (moves) sched_setaffinity(process, sizeof allowed, &allowed);
}

class SlicedProcess {
 public:
  explicit SlicedProcess(const SlicedCommand& command)
      : command_(command), pause_file_(command.pause_file, std::ios::binary) {
    write_pauses();
  }

  // Runs one slice, if it can on `core`, which is then set to the core that the slice ended on.
  std::optional<Exit> run_slice(int& core) {
    if (process_) {
      resume(core);
    } else {
      process_.emplace(command_.command);
    }
    std::optional<Exit> exit = process_->wait_for(command_.slice);
    if (!exit) pause(core);
    return exit;
  }

 private:
  void write_pauses() {
    const double seconds = paused_.count();
    if (!pause_file_.seekp(0).write(reinterpret_cast<const char*>(&seconds), sizeof seconds).flush())
      throw Failure("cannot write " + command_.pause_file.string());
  }

  // Each process is stopped before its children are listed, so that none can start another unseen.
  void pause(int& core) {
    // A process stops only when it leaves the kernel, as after freeing much memory.
    const Seconds deadline = now() + Seconds(2);
    stopped_.clear();
    worker_ = 0;
    add_children(process_->supervisor(), stopped_);
    for (size_t index = 0; index < stopped_.size(); ++index) {
      const pid_t process = stopped_[index];
      if (const TaskState state = state_of(process); state.runs) worker_ = process, core = state.core;
      kill(process, SIGSTOP);
      while (state_of(process).runs && now() < deadline) usleep(20);
      add_children(process, stopped_);
    }
    paused_at_ = now();
  }

  void resume(int core) {
    const Seconds pause = now() - paused_at_;
    paused_ += pause;
    process_->leave_out(pause);
    write_pauses();
    // The cores of one machine may differ in speed, so the busy process takes over the core of the last
    // slice.
    for (const pid_t process : stopped_) continue_on(process, process == worker_ ? core : -1);
  }

  const SlicedCommand& command_;
  std::ofstream pause_file_;
  std::optional<Process> process_;
  std::vector<pid_t> stopped_;
  pid_t worker_ = 0;
  Seconds paused_at_{};
  Seconds paused_{};
};

}  // namespace

bool can_run_in_slices() { return fs::exists("/proc/thread-self/children"); }

std::vector<Exit> run_in_slices(const std::vector<SlicedCommand>& commands) {
  std::deque<SlicedProcess> processes;
  for (const SlicedCommand& command : commands) processes.emplace_back(command);
  std::map<size_t, Exit> ended;
  int core = -1;
  for (size_t turn = 0; ended.size() < commands.size(); turn = (turn + 1) % commands.size()) {
    if (ended.contains(turn)) continue;
    if (const std::optional<Exit> exit = processes[turn].run_slice(core)) ended.emplace(turn, *exit);
  }
  std::vector<Exit> exits;
  exits.reserve(ended.size());
  for (const auto& [index, exit] : ended) exits.push_back(exit);
  return exits;
}

}  // namespace autobuild
