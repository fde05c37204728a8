#pragma once

// Everything that `tune` reports, and the functions that gather it as the tuning goes.

#include "lock/lock.hpp"
#include "measure/profiling/profiling.hpp"
#include "support/error.hpp"
#include "tuner/function_changes.hpp"
#include "tuner/search/search_loop.hpp"
#include "tuner/trials/bisect_failure.hpp"
#include "tuner/trials/full_input.hpp"

namespace autobuild {

// One choice of the winner, as the user reads it.
struct FlagContribution {
  Choice choice;
  std::string flags;
  std::optional<double> factor;    // Its contribution to the speedup, if that was measured.
  std::optional<double> estimate;  // Otherwise, what the other trials suggest for it.
};

// The wall time that was spent in the project's builds and runs. The rest is autobuild's own.
struct TimeAccount {
  Seconds building{};
  Seconds running{};
};

struct TuneResult {
  std::optional<Interrupted> interruption;  // If set, there is no verdict, and the lock is unchanged.
  bool only_helped = false;                 // If set, another node has the verdict.
  LockEntry entry;
  std::optional<LockEntry> previous;  // The entry that the lock had for this processor type.
  bool lock_kept = false;             // Whether that entry still stands.
  std::optional<int> locked_trial;    // The trial of that entry's winner.
  Verdict verdict;
  std::optional<SampledSearch> sampled;
  std::vector<FlagContribution> contributions;
  std::vector<FunctionChange> function_changes;
  std::optional<JobPart> part;              // What the trials ran, if not the whole job.
  std::optional<int> best_without_profile;  // If the winner needs PGO data, the best trial that does not.
  Flags flags_without_profile;
  std::optional<Diagnosis> diagnosis;
  std::vector<Trial> trials;
  size_t resumed = 0;  // How many of the trials an interrupted tuning made.
  std::optional<int> most_trials;
  size_t outlines = 0;  // The number of outlines in the search space.
  bool tests_required = false;
  std::string suggested_tests;  // A test command that the build has, if the settings name none.
  std::map<std::string, std::string> dropped;  // Why each unused toolchain or platform was left out.
  std::map<std::string, Words> withheld;       // See SearchSpace::withheld.
  Profile profile;
  Coverage coverage;
  BuildCommands commands;
  Vector baseline_seconds;
  TimeAccount accounts;
  Seconds elapsed{};

  // Such a tuning says nothing about the winner in the lock, which is therefore left as it was.
  bool nothing_built() const {
    return !trials.empty() &&
           std::ranges::count(trials, TrialStatus::build_failed, &Trial::status) == std::ssize(trials);
  }
};

// A result with what is known before any trial.
TuneResult baseline_findings(const PreparedProject& project, const ProjectTests& tests);

// Adds what each choice of the winner contributes, and the best trial that needs no PGO data.
void explain_winner(const SearchSpace& search_space, const LocalExecutor& executor, TuneResult& result);

// Adds the times of the hot functions before and after, if there is a winner.
void add_function_changes(const PreparedProject& project, LocalExecutor& executor, TuneResult& result);

// Adds what was left out of the search, and where the time went.
void add_last_findings(const PreparedProject& project, const SearchSpace& search_space,
                       const LocalExecutor& executor, TuneResult& result);

}  // namespace autobuild
