#pragma once

// `eval --plans`, which compares ways to learn a plan. docs/inputs/plans.md describes the method.

#include "planner/evaluate/scoring.hpp"
#include "planner/records.hpp"

namespace autobuild {

// One learner's scores, as means over the plans.
struct LearnerResult {
  std::string name;
  std::string readable;
  Score offline;
  std::optional<Score> online;
  double measured_inputs = 0;  // How many inputs it learned from offline.
  double learning_seconds = 0;
};

struct PlanEvaluation {
  size_t plans = 0;  // How many plans have test measurements.
  std::vector<LearnerResult> learners;
  // How many programs have platforms. Each one's platforms are ranked from the other programs' plans.
  size_t ranked_programs = 0;
  std::optional<Score> ranking;
  std::optional<Score> baseline_platform;
  Words warnings;
};

// Throws UsageError if there is nothing to evaluate.
PlanEvaluation compare_learners(const std::vector<fs::path>& sources, uint64_t seed);

}  // namespace autobuild
