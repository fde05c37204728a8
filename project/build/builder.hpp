#pragma once

#include "compilers/toolchains/shims.hpp"
#include "project/build/build_system.hpp"
#include "project/build/conventions.hpp"
#include "project/build/object_cache.hpp"
#include "project/build/rebuild.hpp"
#include "project/variants/resolution.hpp"
#include "project/workspace/confinement.hpp"
#include "project/workspace/machine_lock.hpp"
#include "project/workspace/workspace.hpp"
#include "support/process/process.hpp"

namespace autobuild {

// The slot of the project's own build.
inline constexpr const char* baseline_slot = "baseline";

struct BuildOrder {
  std::string slot;
  const Toolchain* toolchain = nullptr;  // null for the project's own compilers and flags
  Recipe recipe;                         // Only its flags and PGO data need to be set.
  fs::path log;
  Seconds timeout{1e9};                    // The time limit of each command.
  std::optional<Conventions> conventions;  // If set, these replace the conventions that the baseline showed.
  Values values;                           // of the variants
  // If this is not empty, only these parts need the recipe. The others may stay as the baseline built them.
  HotParts hot;
  bool keeps_cold_objects = false;  // Whether the others must stay so.
};

struct BuildResult {
  std::string failure;  // empty if it built
  std::string command;  // the one that failed
  bool timed_out = false;
  bool configure_failed = false;
  bool partial = false;        // it reused another slot's objects
  bool from_baseline = false;  // Whether that slot is the baseline's.
  bool hot_only = false;       // Whether some of those objects are the baseline's, and so lack the recipe.

  Words binaries;  // executables and shared libraries, relative to the tree
  Words products;  // The binaries, and everything else that the build made apart from objects.
  std::vector<BuildStep> steps;
  std::string identity;   // equal for builds whose binaries are equal
  Seconds configuring{};  // This time is needed only once for each toolchain.
  Seconds building{};     // For builds that ran side by side, this build's share of the wall time.
  Seconds lasted{};
  CacheUse cache;  // Only the baseline uses the cache of objects.
};

// Builds a copy of the user's project, under the project's own flags or a recipe.
class Builder {
 public:
  // Stages the project in the workspace. See Confinement for `standalone`. With a `machine` lock, no build
  // disturbs the timed runs of another command.
  Builder(const Settings& settings, Workspace& workspace, int jobs, bool standalone = false,
          MachineLock* machine = nullptr);

  // Copies a file from outside the project to the same place beside its copy, for a standalone build.
  void stage_outside(const fs::path& file);

  // Makes the project's own build, which must come first. Throws Failure if it fails before its time limit,
  // or compiles nothing.
  BuildResult build_baseline(const std::string& slot, const fs::path& log, Seconds timeout);

  // Makes the builds, several at a time, and seals each slot. Any build that is still running at `deadline`
  // times out.
  std::vector<BuildResult> build(const std::vector<BuildOrder>& orders, Seconds deadline) {
    return build(orders, deadline, false);
  }

  // Runs a command in a slot, where any compiler that it calls builds as that slot was built.
  Exit run_in_build(const std::string& slot, const std::string& command, const fs::path& log,
                    Seconds timeout);

  // For a forked process: goes on in another folder, with copies of the sources, of the configured trees and
  // of the baseline. See Workspace::branch_off.
  void branch_off(const fs::path& folder, const fs::path& logs);
  // How many compilations may run at once.
  int jobs() const { return jobs_; }
  void set_jobs(int jobs);
  // Whether the project's own command decides how many compilations run at once.
  bool sets_own_jobs() const;

  // The wall time of all builds so far.
  Seconds time_spent() const { return time_spent_; }
  // How many builds can run side by side.
  int parallel_builds() const { return parallel_builds_; }
  // Whether partial rebuilds work. This turns false once the build tool has ignored files that were made
  // stale.
  bool rebuilds_in_part() const { return rebuilds_in_part_; }
  // Whether this toolchain's objects can be linked with the baseline's, as far as is known.
  bool mixes_with_baseline(const Toolchain& toolchain) const;

  const BuildCommands& commands() const { return usual_.commands; }
  const BuildCommands& commands_for(const Values& values) { return setup_for(values).commands; }
  const Confinement& confinement() const { return confinement_; }
  std::vector<fs::path> compiler_folders() const { return usual_.overrides.folders(); }

  // The time before the first build.
  std::time_t started() const { return started_; }

  // What the baseline showed.
  const std::vector<BuildStep>& baseline_steps() const { return baseline_; }
  const Words& baseline_binaries() const { return baseline_binaries_; }
  const Conventions& conventions() const { return conventions_; }

 private:
  static constexpr const char* source_slot = "source";
  static constexpr const char* configured_slots = "configured-";  // How the names of those slots begin.

  // The parts of a build, other than its flags, that variants may change.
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
    bool is_copy = false;        // Whether it is a copy of an identical build.
    std::string origin;          // the configured slot
    std::optional<Stale> stale;  // What to rebuild, if it starts from another build's tree.
    int compilers = 1;           // How many compilers it may run at once.
    std::vector<BuildStep> steps;
    BuildResult result;
  };
  struct Built {
    Recipe recipe;
    std::set<fs::path> links;
    Setup* setup;
    const Toolchain* toolchain;
    std::string origin;
    bool hot_only;
  };
  Setup& setup_for(const Values& values);
  std::vector<BuildResult> build(const std::vector<BuildOrder>& orders, Seconds deadline, bool is_baseline);
  Command command_for(const Job& job, const std::string& text, const fs::path& layer);
  std::string configure_command(const Job& job) const;
  void configure(Job& job);
  bool outdate_outside_products();
  std::vector<BuildStep> recorded_steps(const Job& job) const;
  void learn_from_baseline(const Job& job, const Words& probes);
  std::optional<std::set<fs::path>> sources_to_compile(const Job& job, const std::string& relative) const;
  void keep_cold_links(Job& job) const;
  bool start_from_relative(Job& job);
  void compile(const std::vector<Job*>& jobs);
  void review(Job& job);
  void compile_afresh(Job& job);
  void finish(Job& job);

  Workspace& workspace_;
  MachineLock* machine_;
  Seconds time_spent_{};
  int jobs_ = 1;
  std::time_t started_ = std::time(nullptr);
  Settings settings_;
  Confinement confinement_;
  std::map<std::string, Setup> setups_;
  Setup& usual_;
  bool builds_side_by_side_;
  int parallel_builds_ = 1;
  bool serial_ = false;
  bool rebuilds_in_part_ = true;
  std::set<std::string> unmixable_;  // The toolchains that failed to build on the baseline's objects.
  bool builds_while_configuring_ = false;
  bool needs_fat_objects_ = false;
  std::map<std::string, Built> built_;  // by slot
  std::vector<BuildStep> baseline_;
  Words baseline_binaries_;
  Conventions conventions_;
};

}  // namespace autobuild
