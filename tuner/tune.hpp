#pragma once

#include "selector/model/advisor.hpp"
#include "tuner/parallel/parallel_trials.hpp"
#include "tuner/tune_result.hpp"

namespace autobuild {

struct TuneOptions {
  ProjectOptions project;
  fs::path model;  // If empty, the default model is used.
  std::optional<int> most_trials;
  uint64_t seed = 1;
  fs::path results;  // The folder for the lock, the journal and the logs, if not the project.
  Parallelism parallelism;
};

// Finds the fastest build of a project that gives the same results, and writes it to the lock.
TuneResult tune(const TuneOptions& options, TrialObserver& observer);

// The steps that `tune` and its dry run begin with. The model loads while the baseline builds.
PreparedProject prepare_for_search(const TuneOptions& options, Preparation::SampleUse sample, Budget& budget,
                                   Advisor& advisor, const fs::path& logs, Observer& observer);
Profile profile_for_search(const PreparedProject& project, const Budget& budget, Advisor& advisor,
                           Observer& observer);

}  // namespace autobuild
