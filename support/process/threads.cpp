#include "support/process/threads.hpp"

#include <fmt/core.h>

#include <fstream>

#include "support/files/files.hpp"

namespace autobuild {
namespace {

std::vector<fs::path> thread_folders(pid_t process) {
  std::vector<fs::path> folders;
  std::error_code gone;
  for (fs::directory_iterator thread(fmt::format("/proc/{}/task", process), gone); thread != end(thread);
       thread.increment(gone))
    folders.push_back(thread->path());
  return folders;
}

}  // namespace

std::vector<RunningThread> running_threads(pid_t process) {
  constexpr size_t core_field = 36;
  std::vector<RunningThread> running;
  for (const fs::path& thread : thread_folders(process)) {
    // The line is "pid (name) state ...", where the name may hold anything.
    std::string line;
    std::getline(std::ifstream(thread / "stat"), line, '\0');
    const Words fields = split(line.substr(line.rfind(')') + 1));
    if (fields.size() > core_field && fields[0] == "R")
      running.push_back({std::stoi(thread.filename()), std::stoi(fields[core_field])});
  }
  return running;
}

std::vector<pid_t> children_of(pid_t process) {
  std::vector<pid_t> children;
  for (const fs::path& thread : thread_folders(process)) {
    std::ifstream list(thread / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

Placement::Placement(pid_t thread, Where where, int core) : thread_(thread) {
  if (sched_getaffinity(thread, sizeof allowed_, &allowed_) != 0 || !CPU_ISSET(core, &allowed_)) return;
  cpu_set_t wanted{};
  CPU_SET(core, &wanted);
  if (where == Where::off) CPU_XOR(&wanted, &wanted, &allowed_);
  is_moved_ = sched_setaffinity(thread, sizeof wanted, &wanted) == 0;
}

Placement::~Placement() {
  if (is_moved_) sched_setaffinity(thread_, sizeof allowed_, &allowed_);
}

}  // namespace autobuild
