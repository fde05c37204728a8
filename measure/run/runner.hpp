#pragma once

#include <set>

#include "profiler/run/workload.hpp"
#include "project/variants/resolution.hpp"
#include "project/workspace/confinement.hpp"
#include "project/workspace/machine_lock.hpp"

namespace autobuild {

// In an allocation that several tasks of one tuning share, this names the nodes that a task's `srun` may use.
inline constexpr const char* own_nodes_variable = "AUTOBUILD_NODES";

// The sample, or the smaller command, that runs in place of the full input.
struct StandIn {
  Values inputs;
  std::string run;  // empty for the usual command
  bool empty() const { return inputs.empty() && run.empty(); }
};

// Which build to run, and on what.
struct Subject {
  std::string slot;
  Values values;        // The values of the variants and inputs. One that is left out has its first value.
  std::string command;  // one of the settings' workloads; empty for "run"
  StandIn stand_in;
};

// One of several runs that go on together. Its members are the arguments of Runner::run.
struct RunOrder {
  Subject subject;
  Seconds timeout{};
  Words prefix;
  Sampling sampling;
};

// Runs the builds in a workspace's slots. Each run finds its slot exactly as the build left it.
class Runner {
 public:
  Runner(Settings settings, Workspace& workspace, const Confinement& confinement, MachineLock& machine)
      : settings_(std::move(settings)), workspace_(workspace), confinement_(confinement), machine_(machine) {}

  // `prefix` goes before the command, in each rank.
  RunRecord run(const Subject& subject, Seconds timeout, const Words& prefix = {},
                const Sampling& sampling = {});

  // Runs different slots side by side, or in turns of the given `slices`. Each record is then passed to `use`
  // with its index, while its slot is the active one. See copies_that_can_coexist.
  void run_together(const std::vector<RunOrder>& orders, const std::vector<Seconds>& slices,
                    const std::function<void(size_t, const RunRecord&)>& use);
  // How many runs like this one can exist at once without seeing each other or exhausting the memory.
  size_t copies_that_can_coexist(const RunRecord& run) const;

  // Makes the warm-up runs that a platform asks for, the first time that the platform is used.
  void warm_up(const Subject& subject, Seconds timeout);

  // The subject's settings without placeholders, and the way to start its command.
  Settings settings_for(const Subject& subject) const;
  Workload workload(const Subject& subject) const { return workload_in(subject, workspace_.active_layer()); }

  const Settings& settings() const { return settings_; }
  Workspace& workspace() const { return workspace_; }
  const Confinement& confinement() const { return confinement_; }
  // The wall time of all runs so far.
  Seconds time_spent() const { return time_spent_; }

 private:
  Workload workload_in(const Subject& subject, const fs::path& layer) const;

  Settings settings_;
  Workspace& workspace_;
  const Confinement& confinement_;
  MachineLock& machine_;
  Seconds time_spent_{};
  std::set<std::string> warm_platforms_;
};

// Throws Failure for a run of the project's own build that failed, with the command and the end of its
// output. The message lists the build's `binaries` if the command was not found.
[[noreturn]] void report_failed_baseline(const Runner& runner, const Subject& subject, const RunRecord& run,
                                         const Words& binaries = {});

}  // namespace autobuild
