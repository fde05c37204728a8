#include "support/process/time_slices.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <fstream>

#include "support/error.hpp"
#include "support/process/threads.hpp"

namespace autobuild {
namespace {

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
    std::vector<RunningThread> running;
    stopped_ = children_of(process_->supervisor());
    for (size_t index = 0; index < stopped_.size(); ++index) {
      const pid_t process = stopped_[index];
      std::ranges::copy(running_threads(process), std::back_inserter(running));
      kill(process, SIGSTOP);
      while (!running_threads(process).empty() && now() < deadline) usleep(20);
      std::ranges::copy(children_of(process), std::back_inserter(stopped_));
    }
    // Several busy threads have a core each, and stay there.
    worker_ = running.size() == 1 ? running.front() : RunningThread();
    if (running.size() == 1) core = worker_.core;
    paused_at_ = now();
  }

  void resume(int core) {
    const Seconds pause = now() - paused_at_;
    paused_ += pause;
    process_->leave_out(pause);
    write_pauses();
    for (const pid_t process : stopped_) kill(process, SIGCONT);
    if (worker_.thread == 0) return;
    // The cores of one machine may differ in speed, so the busy thread takes over the core of the last slice.
    // If it had to wait there, for us or for the threads that woke with it, an idle core would take it away.
    const Placement ours(0, Placement::Where::off, core);
    usleep(200);
    const Placement for_a_moment(worker_.thread, Placement::Where::on, core);
  }

  const SlicedCommand& command_;
  std::ofstream pause_file_;
  std::optional<Process> process_;
  std::vector<pid_t> stopped_;
  RunningThread worker_;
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
