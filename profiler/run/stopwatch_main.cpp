// autobuild-stopwatch FOLDER LIMIT STAMP NAME COMMAND...
//
// Runs one rank of a workload. It runs inside the launcher, so that neither a queue nor the start of MPI is
// timed. It leaves the rank's output, time and resource usage in FOLDER. No file can grow far past LIMIT
// bytes. The file STAMP, unless that name is empty, must hold NAME. This process is kept small, because a
// child's peak memory starts from its parent's.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>

#include "profiler/run/rank.hpp"
#include "support/process/argv.hpp"
#include "support/process/running_clock.hpp"

namespace {

// A name that sorts by rank. If the launcher gives no rank, it still differs between processes.
std::string rank_name() {
  std::array<char, 64> name{};
  std::snprintf(name.data(), name.size(), "%08ld-%08d", autobuild::own_rank(), getpid());
  return name.data();
}

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

void lower_limit(decltype(RLIMIT_CORE) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

// Trees are swapped by renaming, and on another node a network file system may still show the previous tree.
bool enter_tree(const std::string& stamp, const std::string& name) {
  const auto holds_name = [&](const std::string& file) {
    std::string content;
    std::getline(std::ifstream(file), content);
    return content == name;
  };
  const std::string tree = stamp.substr(0, stamp.rfind('/'));
  if (stamp.empty() || holds_name(stamp.substr(tree.size() + 1))) return true;
  // Opening a folder makes NFS look at it afresh.
  close(open(tree.substr(0, tree.rfind('/')).c_str(), O_RDONLY | O_DIRECTORY));
  if (holds_name(stamp) && chdir(tree.c_str()) == 0) return true;
  std::fprintf(stderr, "This node does not see the current %s. Is the workspace on a shared file system?\n",
               tree.c_str());
  return false;
}

int time_rank(const std::string& folder, rlim_t file_limit, char** command) {
  const std::string stem = folder + "/" + rank_name();
  const autobuild::RunningClock clock((folder + "/../" + autobuild::pause_file).c_str());
  lower_limit(RLIMIT_FSIZE, file_limit + 1);
  lower_limit(RLIMIT_CORE, 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, (stem + ".out").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
  posix_spawn_file_actions_addopen(&actions, 2, (stem + ".err").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);

  pid_t child = 0;
  int status = 0;
  rusage usage{};
  const double start = clock.seconds();
  errno = posix_spawnp(&child, command[0], &actions, nullptr, command, environ);
  if (errno != 0 || wait4(child, &status, 0, &usage) < 0) {
    std::perror(command[0]);
    return 127;
  }
  const double wall = clock.seconds() - start;

  // The kernel has added the child's I/O to ours. These are the bytes read and written, and then the numbers
  // of calls.
  std::array<long, 4> io{};
  std::ifstream accounts("/proc/self/io");
  for (long& count : io) accounts.ignore(16, ':') >> count;

  status = autobuild::shell_status(status);
  if (FILE* report = std::fopen((stem + ".time").c_str(), "w")) {
    std::fprintf(report, "%d %.9f %.6f %.6f %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld\n", status, wall,
                 seconds(usage.ru_utime), seconds(usage.ru_stime), usage.ru_maxrss, usage.ru_minflt,
                 usage.ru_majflt, usage.ru_nvcsw, usage.ru_nivcsw, usage.ru_inblock, usage.ru_oublock, io[0],
                 io[1], io[2] + io[3]);
    std::fclose(report);
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 6 || !enter_tree(argv[3], argv[4])) return 2;
  return time_rank(argv[1], std::strtoull(argv[2], nullptr, 10), argv + 5);
}
