#pragma once

// The threads and children of a live process, and the cores that its threads run on.

#include <sched.h>
#include <sys/types.h>

#include <vector>

namespace autobuild {

struct RunningThread {
  pid_t thread = 0;
  int core = -1;
};

// The threads that are running or waiting for a core. A process that has ended has none.
std::vector<RunningThread> running_threads(pid_t process);

std::vector<pid_t> children_of(pid_t process);

// Keeps a thread on one core, or off it, while this object lives. The thread 0 is the caller. It does nothing
// if the thread may not run where it is wanted.
class Placement {
 public:
  enum class Where { on, off };
  Placement(pid_t thread, Where where, int core);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement();

 private:
  pid_t thread_;
  cpu_set_t allowed_{};
  bool is_moved_ = false;
};

}  // namespace autobuild
