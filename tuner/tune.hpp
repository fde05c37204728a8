#pragma once

#include "selector/advisor.hpp"
#include "support/error.hpp"
#include "tuner/contest.hpp"
#include "tuner/diagnosis.hpp"
#include "tuner/full_input.hpp"
#include "tuner/lock.hpp"
#include "tuner/profiling.hpp"
#include "tuner/verification/reference.hpp"

namespace autobuild {

struct TuneOptions {
  ProjectOptions project;
  fs::path model;  // empty: the default one
  std::optional<int> most_trials;
  uint64_t seed = 1;
  fs::path results;  // for the lock, the journal and the logs; empty: the project
};

// A choice of the winner's, as the user reads it.
struct FlagWorth {
  Choice choice;
  std::string flags;
  std::optional<double> factor;  // nothing if it was not measured
};

// Wall time inside the project's builds and runs. The rest is autobuild's own.
struct Accounts {
  Seconds building{};
  Seconds running{};
};

struct TuneResult {
  std::optional<Interrupted> interruption;  // then there is no verdict, and the lock is as it was
  LockEntry entry;
  bool lock_kept = false;             // it had an entry for this processor type, which still stands
  std::optional<LockEntry> previous;  // that entry, whether it stands or not
  std::optional<int> holder;          // the trial of that entry's winner
  Verdict verdict;
  std::optional<SampledSearch> sampled;
  std::vector<FlagWorth> worths;
  std::optional<int> best_without_profile;  // a trial, if the winner needs one
  Flags flags_without_profile;
  std::optional<Diagnosis> diagnosis;
  std::vector<Trial> trials;
  std::optional<int> most_trials;
  size_t outlines = 0;  // in the space that was searched
  bool tests_required = false;
  std::string suggested_tests;                 // a test command that the build has, if the settings name none
  size_t resumed = 0;                          // how many of them an earlier tuning made
  std::map<std::string, std::string> dropped;  // toolchain -> why
  std::map<std::string, Words> withheld;       // option -> what it can change that the program could notice
  Profile profile;
  Coverage coverage;
  BuildCommands commands;
  Sample baseline_seconds;
  Accounts accounts;
  Seconds elapsed{};

  // That says nothing of the winner in the lock, which is left as it was.
  bool nothing_built() const {
    return !trials.empty() &&
           std::ranges::count(trials, TrialStatus::build_failed, &Trial::status) == std::ssize(trials);
  }
};

TuneResult tune(const TuneOptions& options, TrialObserver& observer);

// The steps that `tune` and its dry run begin with. The model loads while the baseline builds.
PreparedProject prepare_for_search(const TuneOptions& options, Preparation::SampleUse sample, Budget& budget,
                                   Advisor& advisor, const fs::path& logs, Observer& observer);

}  // namespace autobuild
