#include "project/workspace/confinement.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "project/workspace/confine/mount_table.hpp"
#include "project/workspace/outside_paths.hpp"
#include "project/workspace/whiteouts.hpp"
#include "project/workspace/writable_folders.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

std::vector<fs::path> cache_folders(const Settings& settings) {
  const fs::path home = variable("HOME", settings.env);
  std::vector<fs::path> folders{home / ".cache", home / ".nv"};
  for (const char* name : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"})
    folders.emplace_back(variable(name, settings.env));
  std::erase_if(folders, [](const fs::path& folder) { return !folder.is_absolute(); });
  for (fs::path& folder : folders) {
    std::error_code unreachable;
    folder = fs::weakly_canonical(folder, unreachable);
  }
  std::erase(folders, fs::path());
  return folders;
}

bool has_only_local_launchers(const Settings& settings) {
  return is_local_launcher(settings.launcher) &&
         std::ranges::all_of(settings.declared.platforms, [](const Platform& platform) {
           return is_local_launcher(platform.launcher.value_or(""));
         });
}

fs::path policy_file(const ConfinementPolicy& policy) { return policy.workspace / "policy"; }

}  // namespace

bool is_local_launcher(const std::string& launcher) {
  static const Pattern local(R"(^\s*(\S*/)?(mpirun|mpiexec|numactl|taskset)[.\w]*(\s|$))");
  static const Pattern names_nodes(R"(host|machinefile|rankfile|srun|ssh|\s-[Hf]\s)");
  const bool in_allocation =
      std::ranges::any_of(split("SLURM_JOB_ID PBS_NODEFILE LSB_JOBID PE_HOSTFILE"),
                          [](const std::string& name) { return !variable(name).empty(); });
  return launcher.empty() || (local.found_in(launcher) && !names_nodes.found_in(launcher) && !in_allocation);
}

Confinement::Confinement(const Workspace& workspace, const Settings& settings, bool standalone)
    : workspace_(workspace),
      policy_{
          .project = workspace.project(), .workspace = workspace.folder(), .directory = workspace.project()} {
  for (const std::string& path : settings.writable) {
    if (!fs::exists(path))
      throw UsageError(
          fmt::format("autobuild.json: \"writable\" names {}, which does not exist", printable(path)));
    const fs::path& real = policy_.writable.emplace_back(fs::canonical(path));
    if (is_within(policy_.project, real) || is_within(real, policy_.project)) {
      throw UsageError(
          fmt::format("autobuild.json: \"writable\" names {}, which overlaps the project", printable(path)));
    }
  }
  fs::create_directories(policy_.mounts());
  fs::create_symlink(policy_.project, policy_.original());

  // An overlay cannot be shared between nodes, and shows nothing that is mounted inside the project.
  const bool suits_overlay = !standalone && has_only_local_launchers(settings) &&
                             !has_mount_below(read_mount_table(), policy_.project);
  if (!suits_overlay || !obstacle_to(ConfinementMethod::overlay).empty()) {
    const std::string to_namespaces = obstacle_to(ConfinementMethod::bind);
    const std::string to_landlock = to_namespaces.empty() ? "" : obstacle_to(ConfinementMethod::landlock);
    if (!to_landlock.empty()) policy_.method = ConfinementMethod::none;
    if (!to_landlock.empty() && variable(unconfined_variable).empty()) {
      throw Failure(fmt::format(
          "this kernel offers no way to keep a candidate out of your files, so nothing was run.\n  {}\n  {}\n"
          "Ask an administrator to allow unprivileged user namespaces (user.max_user_namespaces, and in a "
          "container its seccomp profile), or to enable Landlock (Linux 5.13). With --unconfined, candidates "
          "run in a copy of the project, and can change any of your files that they name by another path.",
          to_namespaces, to_landlock));
    }
  }
  if (standalone || !has_views()) policy_.directory = workspace.tree();

  std::vector<fs::path> hints{policy_.project.parent_path(), variable("HOME"), "/tmp", "/var/tmp",
                              "/dev/shm"};
  for (const fs::path& path : mentioned_paths(settings, policy_.project)) hints.push_back(path);
  if (has_views()) policy_.layered = find_writable_folders(hints);
  std::erase_if(policy_.layered, [&](const fs::path& folder) {
    return is_within(folder, policy_.project) || is_within(folder, policy_.workspace);
  });
  policy_.read_only = large_outside_inputs(settings, policy_);
  policy_.caches = cache_folders(settings);
  if (policy_.method != ConfinementMethod::none) refuse_remote_starts();
  save();
}

// Tries a method on an empty layer, and leaves it selected. Returns why it does not work, if so.
std::string Confinement::obstacle_to(ConfinementMethod method) {
  policy_.method = method;
  save();
  const fs::path layer = policy_.workspace / "probe";
  const fs::path tree = in_layer(layer, policy_.project);
  fs::create_directories(tree);
  if (is_within(policy_.workspace, policy_.project))
    fs::create_directories(in_layer(layer, policy_.workspace));
  std::string obstacle = "the workspace's file system cannot hold an overlay";
  if (method != ConfinementMethod::overlay || can_hold_whiteouts(layer)) {
    Words argv = prefix(Role::run, layer);
    argv.emplace_back("true");
    const Captured result = capture({.argv = argv});
    obstacle = result.exit.ok() ? "" : printable(trim(replace_all(result.text, "autobuild-confine:", "")));
    if (!result.exit.ok() && obstacle.empty()) obstacle = "autobuild-confine " + result.exit.describe();
  }
  remove_tree(layer);
  return obstacle;
}

// Blocks the programs that start a process through a daemon, which would run it among the user's real files.
void Confinement::refuse_remote_starts() const {
  for (const auto& [role, programs] :
       {std::pair("build", "srun sbatch salloc"), {"run", "srun sbatch salloc ssh"}}) {
    for (const std::string& program : split(programs)) {
      if (!find_program(program)) continue;
      const fs::path script = policy_.refused_programs() / role / program;
      write_file(script,
                 fmt::format("#!/bin/sh\necho 'autobuild: what {} starts would not be confined. Only the "
                             "\"launcher\" in autobuild.json, or --launcher, may call it.' >&2\nexit 1\n",
                             program));
      fs::permissions(script, fs::perms::owner_all);
    }
  }
}

void Confinement::save() const { write_file(policy_file(policy_), pack(policy_)); }

void Confinement::follow_workspace() {
  policy_.workspace = workspace_.folder();
  fs::create_directories(policy_.mounts());
  fs::create_symlink(policy_.project, policy_.original());
  refuse_remote_starts();
  save();
}

void Confinement::share_inputs(const std::vector<fs::path>& inputs) {
  policy_.read_only.insert(policy_.read_only.end(), inputs.begin(), inputs.end());
  save();
}

Words Confinement::prefix(Role role, const fs::path& layer) const {
  constexpr std::array names{"build", "run", "launcher", "rank"};
  return {companion("autobuild-confine"), policy_file(policy_), layer, names.at(static_cast<size_t>(role))};
}

fs::path Confinement::our_path(const fs::path& seen) const {
  if (!has_views() || !seen.is_absolute() || is_within(seen, policy_.workspace)) return seen;
  const fs::path ours = in_layer(workspace_.active_layer(), seen);
  std::error_code ignored;
  return is_within(seen, policy_.project) || fs::is_regular_file(ours, ignored) ? ours : seen;
}

std::string Confinement::advice(const std::string& last_words) const {
  if (policy_.method == ConfinementMethod::landlock) {
    if (!contains(last_words, "Permission denied") && !contains(last_words, "../")) return "";
    return "\nMount namespaces are not allowed here, so this ran in a copy of the project's folder alone, "
           "and "
           "could write only there and in $TMPDIR. Use relative paths, or list a folder that it may really "
           "change under \"writable\" in autobuild.json.";
  }
  if (!has_views() || !contains(last_words, "Read-only file system")) return "";
  return "\nIt may not change what is listed under \"data\", a file above 1 GiB, or a folder that got no "
         "private layer. List a folder that it may really change under \"writable\" in autobuild.json.";
}

}  // namespace autobuild
