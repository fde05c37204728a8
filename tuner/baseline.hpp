#pragma once

#include <set>

#include "tuner/baseline_semantics.hpp"
#include "tuner/measurement/budget.hpp"
#include "tuner/public_libraries.hpp"
#include "tuner/session.hpp"

namespace autobuild {

// The project's own build, and its first run.
struct Baseline {
  std::string identity;
  std::set<Language> languages;
  Processor processor;
  std::vector<Toolchain> installed;  // those that the project names by path come first
  RunResult run;
  Costs costs;
  bool has_thunks = false;
  BaselineSemantics semantics;
  std::vector<PublicLibrary> public_libraries;
};

// Without a budget, the build may take as long as it likes.
Baseline build_baseline(Session& session, const Budget* budget);

// Throws Failure if the run fails.
void run_baseline(Session& session, Baseline& baseline, const Budget* budget);

// Throws Failure, with the command and the end of its output.
[[noreturn]] void report_failed_baseline(Session& session, const RunResult& run);

}  // namespace autobuild
