#pragma once

#include <utility>

#include "profiler/workload.hpp"
#include "project/builder.hpp"
#include "tuner/measurement/turns.hpp"
#include "tuner/observer.hpp"

namespace autobuild {

struct ProjectOptions {
  fs::path root;  // without links
  Settings settings;
  fs::path workspace_base;
  int jobs = 1;
  bool unverified = false;
  std::string purpose;  // as for a Workspace; with one, what is built runs later, unconfined
};

// What is run: a build, with values for the variants and inputs. Those left out have their first ones.
struct Subject {
  Subject(std::string slot, Values values = {}) : slot(std::move(slot)), values(std::move(values)) {}
  Subject(const char* slot) : slot(slot) {}
  std::string slot;
  Values values;
};

// What runs in place of the full input.
struct StandIn {
  Values inputs;
  std::string run;  // empty: the usual command
};

// Wall time inside the project's builds and runs. The rest is ours.
struct Accounts {
  Seconds building{};
  Seconds running{};
};

// One project, staged in its workspace, and the means to build and run it there.
class Session {
 public:
  // Logs go to `logs`, or to the workspace.
  Session(ProjectOptions options, Observer& observer, const fs::path& logs = {});

  BuildResult build_baseline(Seconds timeout);
  std::vector<BuildResult> build(const std::vector<BuildOrder>& orders, Seconds deadline);

  // Runs the workload, or `command` in its place, in the slot as it was built. What the run wrote stays
  // in the tree until the slot's next run.
  RunResult run(const Subject& subject, Seconds timeout, const Words& prefix = {},
                const std::string& command = "");

  // Runs "verify.tests" in the slot as it was built, into the slot's log.
  Exit run_tests(const Subject& subject, Seconds timeout);

  // The first time for each platform, makes the runs that fill its caches.
  void warm_up(const Subject& subject, Seconds timeout);

  // Holds for all later runs. Gives the one that it replaces.
  StandIn stand_in(StandIn next) { return std::exchange(stand_in_, std::move(next)); }
  const StandIn& stand_in() const { return stand_in_; }
  // The settings of one run, on the stand-in if there is one.
  Settings resolved(const Values& values, const std::string& command = "") const;

  const ProjectOptions& options() const { return options_; }
  // Gives the variant one more value to choose from.
  void add_value(const Variant& variant, const std::string& value);
  const Settings& settings() const { return options_.settings; }
  Observer& observer() const { return observer_; }
  Workspace& workspace() { return workspace_; }
  Builder& builder() { return builder_; }
  const Builder& builder() const { return builder_; }
  const Confinement& confinement() const { return builder_.confinement(); }
  Workload workload(const Values& values = {}, const std::string& command = "") const;
  const Accounts& accounts() const { return accounts_; }
  fs::path log(const std::string& name) const { return logs_ / (name + ".log"); }
  fs::path scratch(const std::string& purpose) const { return workspace_.folder() / "scratch" / purpose; }

 private:
  ProjectOptions options_;
  Observer& observer_;
  Workspace workspace_;
  Builder builder_;
  Turns turns_;
  fs::path logs_;
  Accounts accounts_;
  std::set<std::string> warm_;
  StandIn stand_in_;
};

inline constexpr const char* baseline_slot = "baseline";

// Throws UsageError if the settings have no run command.
void require_run(const Settings& settings);

// The end of what a failed run said.
std::string last_words(const RunResult& run);

}  // namespace autobuild
