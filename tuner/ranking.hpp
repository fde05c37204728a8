#pragma once

#include "selector/advisor.hpp"
#include "tuner/profiling.hpp"
#include "tuner/search/search.hpp"
#include "tuner/toolbox.hpp"

namespace autobuild {

// Every outline in the toolbox. The first `ordered` are the network's picks, in the order to try them.
std::vector<Pick> rank_configurations(Advisor& advisor, const Features& features, const Processor& processor,
                                      const Toolbox& toolbox, size_t ordered);

// The program's features that the model takes.
Words features_in_use(const Features& features, const ModelInfo& model);

bool uses_locality(const ModelInfo& model);

// What `recommend` and `profile` show.
struct Survey {
  Processor processor;
  Settings settings;   // with the platforms tested
  Seconds run_time{};  // of the baseline
  Profile profile;
  ModelInfo model;
  Words similar;  // the training programs that are most like this one
  std::vector<Pick> picks;
  std::vector<Flags> flags;  // of each pick
};

// Builds, runs and profiles the project, and tries nothing. `processor` is a type that the model, the lock or
// this machine knows, or a unique beginning of one; empty means the one that the workload runs on.
Survey survey_project(const ProjectOptions& options, const fs::path& model, const std::string& processor,
                      size_t picks, Observer& observer);

}  // namespace autobuild
