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
#include <optional>

#include "support/process/subreaper.hpp"

namespace {

constexpr int lifeline = 3;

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
  for (signalfd_siginfo event{}; autobuild::reap_children(command, result) && !result;) {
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
    for (int tick = 0; tick < 100 && autobuild::reap_children(command, result) && kill(-command, 0) == 0;
         ++tick)
      usleep(10000);
  }
  autobuild::end_descendants(command, result, 0);
  return result.value_or(128 + SIGKILL);
}

}  // namespace

int main(int argc, char** argv) { return argc > 1 ? supervise(argv + 1) : 2; }
