#include "project/workspace/confine/landlock.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdint>

namespace autobuild {
namespace {

// These are from <linux/landlock.h>, which older toolchains lack. They are the same on every architecture.
constexpr long create_ruleset_call = 444;
constexpr long add_rule_call = 445;
constexpr long restrict_self_call = 446;
constexpr int ask_version = 1;
constexpr int path_beneath = 1;
constexpr uint64_t execute_right = 1U;
constexpr uint64_t write_file_right = 1U << 1U;
constexpr uint64_t remove_and_make_rights = 0x1FFU << 4U;
constexpr uint64_t refer_right = 1U << 13U;     // since version 2
constexpr uint64_t truncate_right = 1U << 14U;  // since version 3

struct __attribute__((packed)) PathRule {
  uint64_t rights;
  int32_t descriptor;
};

void allow(int ruleset, const fs::path& path, uint64_t rights) {
  const PathRule rule{rights, open(path.c_str(), O_PATH | O_CLOEXEC)};
  // A pipe takes no rule, and needs none.
  syscall(add_rule_call, ruleset, path_beneath, &rule, 0);
  close(rule.descriptor);
}

// With an absolute path, a run would start the user's own old program in place of the candidate, and nobody
// would notice. Landlock has only rules that allow, so every folder that is not on the way down to the
// project gets one.
void allow_programs_outside(int ruleset, const fs::path& project) {
  for (fs::path inner = project; inner.has_relative_path(); inner = inner.parent_path()) {
    std::error_code unlisted;
    for (const fs::directory_entry& entry : fs::directory_iterator(inner.parent_path(), unlisted)) {
      std::error_code ignored;
      if (entry.path() != inner && !entry.is_symlink(ignored)) allow(ruleset, entry, execute_right);
    }
    if (unlisted) allow(ruleset, inner.parent_path(), execute_right);
  }
  allow(ruleset, fs::read_symlink("/proc/self/exe").parent_path(), execute_right);
}

}  // namespace

void restrict_with_landlock(const Request& request) {
  const long version = syscall(create_ruleset_call, nullptr, 0, ask_version);
  require_call(version > 0, "use Landlock");
  if (is_within(request.policy.project, "/dev"))
    throw Failure("Landlock cannot protect a project in /dev/shm, which programs must be able to write to");
  const uint64_t file_rights = execute_right | write_file_right | (version >= 3 ? truncate_right : 0);
  const uint64_t rights = file_rights | remove_and_make_rights | (version >= 2 ? refer_right : 0);
  const auto ruleset = static_cast<int>(syscall(create_ruleset_call, &rights, sizeof rights, 0));
  require_call(ruleset >= 0, "use Landlock");

  std::vector<fs::path> allowed = request.writable();
  allowed.insert(allowed.end(), {"/dev", "/proc", "/dev/stdout", "/dev/stderr"});
  for (const fs::path& path : allowed) {
    std::error_code ignored;
    allow(ruleset, path, fs::is_directory(path, ignored) ? rights : file_rights);
  }
  allow_programs_outside(ruleset, request.policy.project);
  require_call(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(restrict_self_call, ruleset, 0) == 0,
               "use Landlock");
}

}  // namespace autobuild
