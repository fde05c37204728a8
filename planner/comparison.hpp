#pragma once

// `eval --plans`. docs/plans.md has the method.

#include "planner/records.hpp"
#include "planner/scoring.hpp"

namespace autobuild {

// Means over the plans.
struct LearnerResult {
  std::string name;
  std::string readable;
  Score offline;
  std::optional<Score> online;
  double measured_inputs = 0;  // offline
  double learning_seconds = 0;
};

struct PlanEvaluation {
  size_t plans = 0;  // with a test of their own
  std::vector<LearnerResult> learners;
  size_t ranked_programs = 0;  // with platforms, each forecast from the others
  std::optional<Score> ranking;
  std::optional<Score> baseline_platform;
  Words warnings;
};

// Throws UsageError if there is nothing to evaluate.
PlanEvaluation compare_learners(const std::vector<fs::path>& sources, uint64_t seed);

}  // namespace autobuild
