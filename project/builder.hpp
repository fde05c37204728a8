#pragma once

#include "compilers/shims.hpp"
#include "project/build_system.hpp"
#include "project/conventions.hpp"
#include "project/relocation.hpp"
#include "project/workspace.hpp"
#include "support/process.hpp"

namespace autobuild {

struct BuildResult {
  std::string failure;  // empty if it built
  std::string command;  // the one that failed
  bool timed_out = false;
  bool configure_failed = false;

  std::string identity;   // equal for builds whose binaries are equal
  Seconds configuring{};  // paid once for each toolchain
  Seconds building{};
};

// Builds a copy of the user's project, under the project's own flags or a recipe.
class Builder {
 public:
  // Stages the project in the workspace.
  Builder(const fs::path& root, const Settings& settings, Workspace& workspace, int jobs);

  // The project's own build, which comes first. Throws Failure if it fails in time, or compiles nothing.
  BuildResult build_baseline(const std::string& slot, const fs::path& log, std::optional<Seconds> timeout);

  // Leaves `slot` active and sealed. The recipe needs only its flags and profile.
  BuildResult build(const std::string& slot, const Toolchain& toolchain, Recipe recipe, const fs::path& log,
                    std::optional<Seconds> timeout);

  const BuildCommands& commands() const { return commands_; }
  const Relocation& relocation() const { return relocation_; }
  // The settings' environment and ours, with no path that leads into the user's tree.
  const Environment& environment() const { return environment_; }
  std::vector<fs::path> compiler_folders() const { return overrides_.folders(); }

  // What the baseline showed.
  const std::vector<BuildStep>& baseline_steps() const { return baseline_; }
  const Words& baseline_binaries() const { return baseline_binaries_; }
  const Conventions& conventions() const { return conventions_; }

 private:
  struct Job {
    std::string slot;
    const Toolchain* toolchain;  // null for the baseline
    Recipe recipe;
    fs::path log;
    std::optional<Seconds> timeout;
  };
  BuildResult carry_out(Job job);
  std::string configured_slot(const Job& job, BuildResult& result);
  Seconds run_step(const Job& job, const std::string& command, BuildResult& result);
  void compile(const Job& job, const std::string& origin, bool parallel, BuildResult& result);
  std::string fault_in(const std::vector<BuildStep>& steps) const;

  Workspace& workspace_;
  int jobs_;
  BuildCommands commands_;
  Relocation relocation_;
  Environment environment_;
  CompilerOverrides overrides_;
  bool serial_ = false;
  std::vector<BuildStep> baseline_;
  Words baseline_binaries_;
  Conventions conventions_;
};

// Points the recipe at a toolchain's compilers.
void use_toolchain(Recipe& recipe, const Toolchain& toolchain);

}  // namespace autobuild
