#pragma once

// For a process that is a subreaper: it inherits every orphan among its descendants, even one that called
// setsid, and so can see to it that none survives. This needs only the standard library.

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>

#include "support/process/argv.hpp"

namespace autobuild {

// Reaps the children that have ended, and says whether any is left. If `command` has ended, `result` is set
// to its status.
inline bool reap_children(pid_t command, std::optional<int>& result) {
  for (int status = 0;;) {
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    if (ended == command) result = shell_status(status);
  }
}

inline void kill_children() {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    std::string stat;
    if (pid <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), stat, '\0')) continue;
    // "pid (name) S parent ...", where the name may hold anything.
    if (std::strtol(stat.c_str() + stat.rfind(')') + 4, nullptr, 10) == getpid()) kill(pid, SIGKILL);
  }
}

// Gives the descendants some milliseconds to end by themselves, and kills those that do not.
inline void end_descendants(pid_t command, std::optional<int>& result, int grace_milliseconds) {
  for (int waited = 0; reap_children(command, result); ++waited) {
    if (waited >= grace_milliseconds) kill_children();
    usleep(1000);
  }
}

}  // namespace autobuild
