// autobuild-confine POLICY LAYER ROLE COMMAND...
//
// Runs a command so that it finds the tree of LAYER in the project's place, and can change none of the user's
// files. A workload with a launcher passes through here twice: as the "launcher", and then as each "rank".
// A rank that is the launcher's own child is confined already. One that a daemon started is not.

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>

#include "project/workspace/confine/landlock.hpp"
#include "project/workspace/confine/node_ranks.hpp"
#include "project/workspace/confine/view.hpp"
#include "support/process/environment.hpp"
#include "support/process/subreaper.hpp"

namespace autobuild {
namespace {

// Layers are swapped by renaming. Opening a folder makes NFS look at it afresh.
void refresh_folder(const fs::path& folder) { close(open(folder.c_str(), O_RDONLY | O_DIRECTORY)); }

fs::path starting_folder(const Request& request) {
  const ConfinementPolicy& policy = request.policy;
  if (policy.method != ConfinementMethod::overlay && request.role == "launcher") {
    // Anything that a launcher starts on another node, before a rank is confined, must start in the copy.
    return request.tree();
  }
  if (request.role != "rank") return policy.directory;
  std::error_code stale;
  fs::path present = fs::current_path(stale);
  if (stale || present == request.tree()) return policy.directory;
  if (is_within(present, request.tree()))
    return policy.directory / present.lexically_relative(request.tree());
  return is_within(present, policy.workspace) ? policy.directory : present;
}

// Points a variable at one of our folders, because the usual folder cannot be written.
void replace_folder(const char* name, const fs::path& folder) {
  fs::create_directories(folder);
  setenv(name, folder.c_str(), 1);
}

[[noreturn]] void become(const Request& request, const fs::path& folder, char** command) {
  const ConfinementPolicy& policy = request.policy;
  require_call(chdir(folder.c_str()) == 0, "enter " + folder.string());
  setenv("PWD", folder.c_str(), 1);
  const fs::path temporary = fs::absolute(variable("TMPDIR").empty() ? "/tmp" : variable("TMPDIR"));
  const bool restricted = policy.method == ConfinementMethod::landlock;
  if (!is_within(temporary, policy.workspace) && (restricted || access(temporary.c_str(), W_OK) != 0))
    replace_folder("TMPDIR", in_layer(request.layer, temporary));
  if (restricted) replace_folder("XDG_CACHE_HOME", policy.cache_layer());
  if (const fs::path refused = policy.refused_programs() / request.role; fs::exists(refused))
    setenv("PATH", (refused.string() + ":" + variable("PATH")).c_str(), 1);
  execvp(command[0], command);
  std::perror(command[0]);
  _exit(127);
}

// Returns once nothing that the command started is left, so that its files no longer change when they are
// saved.
int run_child(const Request& request, const fs::path& folder, char** command) {
  // A daemon may still be removing its files. Open MPI starts one for a program that has no launcher.
  constexpr int grace_milliseconds = 250;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = fork();
  require_call(child >= 0, "start a process");
  if (child == 0) become(request, folder, command);
  int status = 0;
  for (pid_t ended = 0; ended != child;) {
    ended = wait(&status);
    require_call(ended >= 0 || errno == EINTR, "wait for the command");
  }
  std::optional<int> unused;
  end_descendants(child, unused, grace_milliseconds);
  return shell_status(status);
}

int run_rank(const Request& request, const fs::path& folder, char** command) {
  OutsideFiles outside(request);
  {
    const NodeRanks ranks(request.policy);
    if (ranks.others().empty()) {
      enter_new_view(request, outside);
    } else {
      require_call(join_view(ranks.others().front()), "join the other ranks' mount namespace");
    }
    ranks.record(true);
  }
  const int status = run_child(request, folder, command);
  const NodeRanks ranks(request.policy);
  ranks.record(false);
  if (ranks.others().empty()) close_view(request, outside);
  return status;
}

int confine(const Request& request, char** command) {
  const ConfinementPolicy& policy = request.policy;
  refresh_folder(policy.workspace);
  const fs::path folder = starting_folder(request);
  if (policy.method == ConfinementMethod::landlock) restrict_with_landlock(request);
  if (policy.method >= ConfinementMethod::landlock || has_view(policy, "self"))
    become(request, folder, command);
  if (request.role == "rank") return run_rank(request, folder, command);
  OutsideFiles outside(request);
  enter_new_view(request, outside);
  const int status = run_child(request, folder, command);
  close_view(request, outside);
  return status;
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) {
  if (argc < 5) return 2;
  try {
    return autobuild::confine({autobuild::read_policy(argv[1]), argv[2], argv[3]}, argv + 4);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "autobuild-confine: %s\n", error.what());
    return autobuild::confinement_failed;
  }
}
