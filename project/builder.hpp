#pragma once

#include "compilers/shims.hpp"
#include "project/build_system.hpp"
#include "project/confinement.hpp"
#include "project/conventions.hpp"
#include "project/rebuild.hpp"
#include "project/resolution.hpp"
#include "project/workspace.hpp"
#include "support/process.hpp"
#include "tuner/measurement/turns.hpp"

namespace autobuild {

// The slot of the project's own build.
inline constexpr const char* baseline_slot = "baseline";

struct BuildOrder {
  std::string slot;
  const Toolchain* toolchain = nullptr;  // null for the project's own compilers and flags
  Recipe recipe;                         // needs only its flags and profiles
  fs::path log;
  Seconds timeout{1e9};                    // of each command
  std::optional<Conventions> conventions;  // in place of those that the baseline showed
  Values values;                           // of the variants
};

struct BuildResult {
  std::string failure;  // empty if it built
  std::string command;  // the one that failed
  bool timed_out = false;
  bool configure_failed = false;
  bool partial = false;  // it reused another slot's objects

  Words binaries;         // executables and shared libraries, relative to the tree
  Words products;         // those, and all else that it made but objects
  std::string identity;   // equal for builds whose binaries are equal
  Seconds configuring{};  // paid once for each toolchain
  Seconds building{};     // of builds side by side, its share of the wall time
  Seconds lasted{};
};

// Builds a copy of the user's project, under the project's own flags or a recipe.
class Builder {
 public:
  // Stages the project in the workspace. `standalone` is as for a Confinement. With a `machine` lock,
  // no build disturbs the timed runs of another command.
  Builder(const Settings& settings, Workspace& workspace, int jobs, bool standalone = false, MachineLock* machine = nullptr);

  // The project's own build, which comes first. Throws Failure if it fails in time, or compiles nothing.
  BuildResult build_baseline(const std::string& slot, const fs::path& log, Seconds timeout);

  // Leaves each slot sealed. Whatever is still going at `deadline` times out.
  std::vector<BuildResult> build(const std::vector<BuildOrder>& orders, Seconds deadline) {
    return build(orders, deadline, false);
  }

  // Runs a command in a slot, where any compiler that it calls builds as that slot was built.
  Exit run_in_build(const std::string& slot, const std::string& command, const fs::path& log,
                    Seconds timeout);

  // The wall time of all builds so far.
  Seconds time_spent() const { return time_spent_; }
  // How many builds can run side by side.
  int lanes() const { return lanes_; }
  // False once the build tool has ignored what was made stale.
  bool rebuilds_in_part() const { return rebuilds_in_part_; }

  const BuildCommands& commands() const { return usual_.commands; }
  const BuildCommands& commands_for(const Values& values) { return setup_for(values).commands; }
  const Confinement& confinement() const { return confinement_; }
  std::vector<fs::path> compiler_folders() const { return usual_.overrides.folders(); }

  // Before any build.
  std::time_t started() const { return started_; }

  // What the baseline showed.
  const std::vector<BuildStep>& baseline_steps() const { return baseline_; }
  const Words& baseline_binaries() const { return baseline_binaries_; }
  const Conventions& conventions() const { return conventions_; }

 private:
  // What variants may change about a build, the flags aside.
  struct Setup {
    std::string key;
    BuildCommands commands;
    CompilerOverrides overrides;
    bool foreign = false;
    bool knows_makefile = false;
  };
  struct Job : BuildOrder {
    Seconds deadline{};
    Setup* setup = nullptr;
    bool is_baseline = false;
    bool is_copy = false;        // of an equal build
    std::string origin;          // the configured slot
    std::optional<Stale> stale;  // if it starts from another's tree
    int compilers = 1;           // at once
    std::vector<BuildStep> steps;
    BuildResult result;
  };
  struct Built {
    Recipe recipe;
    std::set<fs::path> links;
    Setup* setup;
    const Toolchain* toolchain;
  };
  Setup& setup_for(const Values& values);
  std::vector<BuildResult> build(const std::vector<BuildOrder>& orders, Seconds deadline, bool is_baseline);
  Command command_for(const Job& job, const std::string& text, const fs::path& layer);
  std::string configure_command(const Job& job) const;
  void configure(Job& job);
  bool outdate_outside_products();
  std::vector<BuildStep> recorded_steps(const Job& job) const;
  void learn_from_baseline(const Job& job, const Words& probes);
  void start_from_relative(Job& job);
  void compile(const std::vector<Job*>& jobs);
  void review(Job& job);
  void compile_afresh(Job& job);
  void finish(Job& job);

  Workspace& workspace_;
  MachineLock* machine_;
  Seconds time_spent_{};
  int jobs_;
  std::time_t started_ = std::time(nullptr);
  Settings settings_;
  Confinement confinement_;
  std::map<std::string, Setup> setups_;
  Setup& usual_;
  int lanes_;
  bool serial_ = false;
  bool rebuilds_in_part_ = true;
  bool builds_while_configuring_ = false;
  bool needs_fat_objects_ = false;
  std::map<std::string, Built> built_;  // by slot
  std::vector<BuildStep> baseline_;
  Words baseline_binaries_;
  Conventions conventions_;
};

}  // namespace autobuild
