#pragma once

#include "cli/summaries/summary.hpp"
#include "planner/planning.hpp"

namespace autobuild {

Summary plan_summary(const PlanResult& result);
Json plan_document(const PlanResult& result);

// What the report draws: the tree, the axes, and each measured input with its winner.
Json plan_picture(const Plan& plan);

}  // namespace autobuild
