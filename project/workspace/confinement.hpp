#pragma once

#include "project/settings/settings.hpp"
#include "project/workspace/confine/policy.hpp"
#include "project/workspace/workspace.hpp"

namespace autobuild {

// --unconfined sets it, so that it also reaches the jobs on a cluster.
inline constexpr const char* unconfined_variable = "AUTOBUILD_UNCONFINED";

// A launcher starts the ranks of a workload. A run has no launcher.
enum class Role { build, run, launcher, rank };

// Keeps the project's builds and runs out of the user's files, by the best means that the kernel offers.
class Confinement {
 public:
  // With `standalone`, each tree is a complete copy that is built for its own path, so that it also runs
  // unconfined. Throws Failure if the kernel offers no confinement, unless the user has accepted that.
  Confinement(const Workspace& workspace, const Settings& settings, bool standalone);

  // Records the inputs that are too large to be copied. Call it before any command.
  void share_inputs(const std::vector<fs::path>& inputs);

  // Call this after Workspace::branch_off.
  void follow_workspace();

  // The words to put before a command that is to run in the tree of `layer`.
  Words prefix(Role role, const fs::path& layer) const;
  Words prefix(Role role) const { return prefix(role, workspace_.active_layer()); }

  const ConfinementPolicy& policy() const { return policy_; }
  // Whether commands can run side by side, each with its own tree at the same path.
  bool has_views() const { return policy_.method <= ConfinementMethod::bind; }

  // Where we find the file that a command in the active tree knows by this absolute path.
  fs::path our_path(const fs::path& seen) const;

  // A line of advice if a failed command's last output suggests that the confinement was the cause. Otherwise
  // empty.
  std::string advice(const std::string& last_words) const;

 private:
  std::string obstacle_to(ConfinementMethod method);
  void refuse_remote_starts() const;
  void save() const;

  const Workspace& workspace_;
  ConfinementPolicy policy_;
};

// Whether every rank that this launcher starts is sure to be its own child, on this machine.
bool is_local_launcher(const std::string& launcher);

}  // namespace autobuild
