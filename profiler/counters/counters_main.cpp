// autobuild-counters FOLDER PASS COMMAND...
// autobuild-counters FOLDER --probe
//
// Runs one rank of a workload and counts one pass of events in it, its threads and its children. Leaves a
// file of "NAME COUNT" lines in FOLDER. If nothing can be counted the file is empty, and the command still
// runs. With --probe the file says "works", or why not.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <optional>

#include "profiler/counters/events/passes.hpp"
#include "support/error.hpp"
#include "support/process/argv.hpp"

namespace autobuild {
namespace {

// Process ids repeat between the nodes of a cluster, so the file gets a random name.
bool leave_report(const std::string& folder, const std::string& text) {
  std::string name = folder + "/rank-XXXXXX";
  const int file = mkstemp(name.data());
  const bool written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  if (written && close(file) == 0) return true;
  std::perror(name.c_str());
  return false;
}

int probe(const std::string& folder) {
  std::string verdict = "works";
  try {
    instruction_pass();
  } catch (const Failure& failure) {
    verdict = failure.what();
  }
  return leave_report(folder, verdict + "\n") ? 0 : 1;
}

// A child that does not start its command until the counters are attached.
class WaitingChild {
 public:
  explicit WaitingChild(char** command) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) id_ = fork();
    if (id_ < 0) throw Failure("cannot start a process");
    if (id_ == 0) {
      close(ends[1]);
      char go = 0;
      if (read(ends[0], &go, 1) == 1) execvp(command[0], command);
      std::perror(command[0]);
      _exit(127);
    }
    close(ends[0]);
    gate_ = ends[1];
  }

  pid_t id() const { return id_; }

  int run() const {
    int status = 0;
    return write(gate_, "", 1) == 1 && waitpid(id_, &status, 0) == id_ ? shell_status(status) : 127;
  }

 private:
  pid_t id_ = -1;
  int gate_ = -1;
};

int count_rank(const std::string& folder, size_t index, char** command) {
  // The child is forked before PAPI starts, so that the command inherits none of PAPI's descriptors or
  // settings.
  const WaitingChild child(command);
  std::optional<int> status;
  std::string report;
  try {
    const std::vector<Pass> passes = plan_passes();
    // Another rank's processor may need more passes than this one's.
    const Pass& pass = passes[std::min(index, passes.size() - 1)];
    const std::unique_ptr<EventSet> events = pass.open(child.id(), pass.spellings);
    status = child.run();
    const std::vector<long long> counts = events->stop();
    report = "passes " + std::to_string(passes.size()) + "\n";
    for (size_t at = 0; at < counts.size(); ++at) {
      report += pass.presets[at] + " " + std::to_string(counts[at]) + "\n";
    }
  } catch (const Failure&) {
    // The command runs even if counting failed, or the other ranks would wait for it for ever.
    if (!status) status = child.run();
  }
  leave_report(folder, report);
  return *status;
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) try {
  if (argc == 3 && argv[2] == std::string_view("--probe")) return autobuild::probe(argv[1]);
  return argc > 3 ? autobuild::count_rank(argv[1], std::strtoul(argv[2], nullptr, 10), argv + 3) : 2;
} catch (const autobuild::Failure& failure) {
  std::fprintf(stderr, "autobuild-counters: %s\n", failure.what());
  return 127;
}
