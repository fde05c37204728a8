// autobuild-supervisor COMMAND...
//
// Runs the command and makes sure that nothing it started survives. As a subreaper it inherits every
// orphan, even one that called setsid. Descriptor 3 is a socket to autobuild: it closes when autobuild
// wants the command stopped, and equally when autobuild is killed.

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>

#include "support/process/argv.hpp"

namespace {

constexpr int lifeline = 3;

void kill_children() {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    std::string stat;
    if (pid <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), stat, '\0')) continue;
    // "pid (name) S parent ...", where the name may hold anything.
    if (std::strtol(stat.c_str() + stat.rfind(')') + 4, nullptr, 10) == getpid()) kill(pid, SIGKILL);
  }
}

// Reaps what has ended, and says whether any child is left.
bool reap(pid_t command, std::optional<int>& result) {
  for (int status = 0;;) {
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    if (ended == command) result = autobuild::shell_status(status);
  }
}

int supervise(char** command_line) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  fcntl(lifeline, F_SETFD, FD_CLOEXEC);
  sigset_t watched;
  sigset_t original;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&watched, signal);
  sigprocmask(SIG_BLOCK, &watched, &original);

  const pid_t command = fork();
  if (command == 0) {
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &original, nullptr);
    execvp(command_line[0], command_line);
  }
  if (command <= 0) {
    std::perror(command_line[0]);
    return 127;
  }
  setpgid(command, command);

  std::optional<int> result;
  std::array<pollfd, 2> watches{{{signalfd(-1, &watched, SFD_CLOEXEC), POLLIN, 0}, {lifeline, POLLIN, 0}}};
  for (signalfd_siginfo event{}; reap(command, result) && !result;) {
    poll(watches.data(), watches.size(), -1);
    if (watches[1].revents != 0) break;
    if (watches[0].revents != 0 && read(watches[0].fd, &event, sizeof event) > 0 &&
        event.ssi_signo != SIGCHLD)
      break;
  }
  if (!result) {
    // mpirun and srun need a moment to stop their ranks on other nodes.
    kill(-command, SIGTERM);
    kill(-command, SIGCONT);
    for (int tick = 0; tick < 100 && reap(command, result) && kill(-command, 0) == 0; ++tick) usleep(10000);
  }
  while (reap(command, result)) {
    kill_children();
    usleep(1000);
  }
  return result.value_or(128 + SIGKILL);
}

}  // namespace

int main(int argc, char** argv) { return argc > 1 ? supervise(argv + 1) : 2; }
