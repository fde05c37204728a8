#pragma once

#include "measure/run/sharing.hpp"
#include "measure/verify/reference.hpp"
#include "planner/evaluate/scoring.hpp"
#include "planner/plan.hpp"

namespace autobuild {

struct PlanOptions {
  ProjectOptions project;
  std::optional<size_t> most_inputs;
  size_t test_inputs = 0;  // How many inputs to measure afterwards with every variant, outside the budget.
  uint64_t seed = 1;
};

struct PlanTest {
  Score plan;
  Values single_variant;  // the best one to use everywhere
  Score single;
};

struct PlanResult {
  Plan plan;
  std::map<std::string, std::string> rejected;  // variant -> why
  std::map<std::string, std::string> skipped;   // platform -> why
  std::map<std::string, std::string>
      builds;  // variant -> the locked configuration, or empty for the own build
  std::vector<Sharing> sharings;
  std::vector<Values> unchecked;    // inputs where no second variant finished
  std::vector<Values> unconfirmed;  // inputs that were run only as samples
  double expected_loss = 0;
  bool out_of_time = false;
  Coverage coverage;
  std::optional<PlanTest> test;
  Seconds elapsed{};  // without the test
};

// Learns which variant wins for which input, and writes the plan.
PlanResult make_plan(const PlanOptions& options, Observer& observer);

}  // namespace autobuild
