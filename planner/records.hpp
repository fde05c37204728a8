#pragma once

// Plans that were made, kept with their programs' features for `recommend` and `eval`.

#include "features/features.hpp"
#include "planner/plan.hpp"

namespace autobuild {

struct PlanRecord {
  std::string program;
  Features features;
  Plan plan;
  std::vector<Probe> tests;  // every variant, on inputs that the plan never saw
};

// The folders of the shipped plans and of the user's, if they exist.
std::vector<fs::path> collected_plans();

// Replaces any earlier record of the same project and machine.
void store_plan_record(const fs::path& root, const PlanRecord& record);

// Each source is a file or a folder of them. One that cannot be read becomes a warning.
std::vector<PlanRecord> load_plan_records(const std::vector<fs::path>& sources, Words& warnings);

}  // namespace autobuild
