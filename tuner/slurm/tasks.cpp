#include "tuner/slurm/tasks.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "project/workspace/workspace.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

// The task's shell script. It renames the output to result.json only if the command ended by itself, so a
// result is never partial.
std::string task_script(const Task& task, const fs::path& folder, const fs::path& workspace) {
  Words argv{fs::read_symlink("/proc/self/exe")};
  append(argv, task.arguments);
  return fmt::format(R"(task={} base={}
exec 2>>"$task/log"
cd {} && mkdir -p "$base" && work=$(mktemp -d -p "$base" autobuild.XXXXXX) || exit
trap 'rm -rf "$work"' EXIT
trap 'exit 143' TERM
{} --json --workspace "$work" >"$task/output"
[ $? -le 2 ] && mv "$task/output" "$task/result.json"
)",
                     shell_quote(folder), workspace.empty() ? R"("${TMPDIR:-/tmp}")" : shell_quote(workspace),
                     shell_quote(fs::current_path()), shell_join(argv));
}

}  // namespace

TaskFolders::TaskFolders(const fs::path& folder, fs::path workspace)
    : folder_(fs::weakly_canonical(fs::absolute(folder))),
      workspace_(std::move(workspace)),
      busy_(folder_ / "busy") {
  if (!busy_.try_lock())
    throw Failure("another autobuild command is using " + folder_.string() + "; wait for it, or stop it");
}

std::string TaskFolders::job_name() const { return "autobuild-" + hash_of(folder_.string()).substr(0, 8); }

void TaskFolders::prepare(const Task& task) const {
  // Ranks on other nodes must see the workspace.
  const fs::path workspace = workspace_.empty() && task.nodes > 1 ? default_workspace_base() : workspace_;
  write_file(script_of(task), task_script(task, folder_of(task), workspace));
  for (const char* stale : {"result.json", "log"}) fs::remove(folder_of(task) / stale);
}

fs::path TaskFolders::folder_of(const Task& task) const {
  return folder_ / Hasher().add_field(task.subject).add_field(task.placement.label()).digest();
}

// This lists the folder, because a network file system caches the answer that a name is missing.
bool TaskFolders::has_ended(const Task& task) const {
  return is_among(folder_of(task) / "result.json", list_folder(folder_of(task)));
}

Json TaskFolders::result_of(const Task& task) const {
  if (has_ended(task)) return read_json(folder_of(task) / "result.json");
  return {{"status", "error"},
          {"error",
           fmt::format(
               "it was lost {} times, perhaps to the time limit; the nodes must see {}, which holds the logs",
               most_task_attempts, folder_.string())}};
}

}  // namespace autobuild
