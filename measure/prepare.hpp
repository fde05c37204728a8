#pragma once

// Every command that measures a project starts here.

#include <memory>
#include <set>

#include "measure/baseline/baseline_semantics.hpp"
#include "measure/baseline/public_libraries.hpp"
#include "measure/progress/job_part.hpp"
#include "measure/run/verified_runner.hpp"
#include "measure/timing/budget.hpp"
#include "project/build/builder.hpp"

namespace autobuild {

struct ProjectOptions {
  fs::path root;  // without links
  Settings settings;
  fs::path workspace_base;
  int jobs = 1;
  bool unverified = false;  // go on even if the run leaves nothing to compare
  Values variant;           // The values that --variant holds fixed. The settings have a constraint for each.
};

// How far a command needs its project prepared.
struct Preparation {
  enum class Until { built, run, verified };
  // What to do if the settings have a "sample": nothing, run it in place of the full input, or learn both.
  enum class SampleUse { none, alone, with_full_input };

  Until until = Until::verified;
  SampleUse sample = SampleUse::none;
  Budget* budget = nullptr;  // Without a budget, each step may take as long as it needs.
  // Whether a search follows. The baseline then runs more often if that is cheap, to show more of how it
  // varies.
  bool for_search = false;
  // Whether to sample the first run, and look for a part of the job that can stand for the whole.
  bool finds_part = false;
  // A time limit for the baseline's run, if the command can do without that run.
  std::optional<Seconds> run_limit;
  uint64_t seed = 1;  // The seed that the sample is drawn with.
  fs::path logs;      // The folder for the logs. If empty, they go to the workspace's.
  // Called after the build, to wait for any work that the command started beside it.
  std::function<void()> before_timing = [] {};
};

// The project's own build, and its first run.
struct Baseline {
  std::string identity;
  std::set<Language> languages;
  Processor processor;
  std::vector<Toolchain> installed;  // those that the project names by path come first
  RunRecord run;
  std::optional<PcSamples> samples;  // Those of a whole run, if one was sampled.
  Costs costs;
  bool has_thunks = false;
  BaselineSemantics semantics;
  std::vector<PublicLibrary> public_libraries;
};

// What the baseline's runs showed of the job's part.
struct PartRuns {
  struct Followed {
    double seconds;
    SampledProcess process;
  };
  std::vector<Followed> followed;  // The whole runs that followed its points.
  Vector first_costs;              // From runs of the part alone.
  bool compares_output = false;    // Whether a stopped run prints the start of the usual output.
  std::string obstacle;            // Why a job of some length has no part.
};

// What prepare() found, which stays as it is, and the means to build and run the project further.
struct PreparedProject {
  Settings settings;  // The settings, with each platform marked as available or missing.
  bool unverified = false;
  std::unique_ptr<Workspace> workspace;
  std::unique_ptr<MachineLock> machine;
  std::unique_ptr<Builder> builder;
  std::unique_ptr<Runner> runner;
  Baseline baseline;
  std::optional<JobPart> part;  // What trials run in place of the whole job, if anything.
  PartRuns part_runs;
  StandIn sample;                           // what runs in place of the full input, if anything
  std::string sample_description;           // empty without a sample
  std::optional<Seconds> full_inputs_part;  // With a sample, what a run of the full input's part would take.
  std::optional<VerifiedRunner> verified;   // Runs builds on the prepared input and verifies their output.
  std::optional<VerifiedRunner>
      full_input;  // The same for the full input, if the prepared input is a sample.

  // A run of the slot on the input that was prepared.
  Subject subject(std::string slot, Values values = {}, std::string command = "") const {
    return {std::move(slot), std::move(values), std::move(command), sample};
  }
};

// Stages the project in its workspace, builds and runs the baseline, and learns which parts of its output to
// compare. Throws Failure if the project's own build fails, or its run where that is to be verified. Throws
// UsageError for settings or a budget that cannot work.
PreparedProject prepare(ProjectOptions options, const Preparation& preparation, Observer& observer);

// Throws UsageError if the settings have no run command.
void require_run(const Settings& settings);

}  // namespace autobuild
