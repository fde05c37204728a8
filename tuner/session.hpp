#pragma once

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
  RunResult run(const std::string& slot, Seconds timeout, const Words& prefix = {},
                const std::string& command = "");

  const ProjectOptions& options() const { return options_; }
  const Settings& settings() const { return options_.settings; }
  Observer& observer() const { return observer_; }
  Workspace& workspace() { return workspace_; }
  const Builder& builder() const { return builder_; }
  const Workload& workload() const { return workload_; }
  const Accounts& accounts() const { return accounts_; }
  fs::path log(const std::string& name) const { return logs_ / (name + ".log"); }
  fs::path scratch(const std::string& purpose) const { return workspace_.folder() / "scratch" / purpose; }

 private:
  ProjectOptions options_;
  Observer& observer_;
  Workspace workspace_;
  Builder builder_;
  Turns turns_;
  Workload workload_;
  fs::path logs_;
  Accounts accounts_;
};

inline constexpr const char* baseline_slot = "baseline";

// Throws UsageError if the settings have no run command.
void require_run(const Settings& settings);

// The end of what a failed run said.
std::string last_words(const RunResult& run);

}  // namespace autobuild
