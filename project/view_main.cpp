// autobuild-view SLOT TREE COMMAND...
//
// Runs a command in TREE, where it alone sees the folder SLOT. So builds can run side by side at one path.
// It takes a mount namespace, which some kernels and containers refuse.

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>

namespace {

bool put(const char* file, const std::string& text) {
  return (std::ofstream(file) << text << std::flush).good();
}

// A user needs a user namespace first, and stays the same user in it.
bool enter_namespace() {
  const std::string user = std::to_string(geteuid());
  const std::string group = std::to_string(getegid());
  return unshare(CLONE_NEWNS) == 0 ||
         (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && put("/proc/self/setgroups", "deny") &&
          put("/proc/self/uid_map", user + " " + user + " 1") &&
          put("/proc/self/gid_map", group + " " + group + " 1"));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  if (enter_namespace() && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0 &&
      mount(argv[1], argv[2], nullptr, MS_BIND, nullptr) == 0 && chdir(argv[2]) == 0) {
    execvp(argv[3], argv + 3);
  }
  std::perror("autobuild-view");
  return 127;
}
