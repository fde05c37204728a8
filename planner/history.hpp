#pragma once

// .autobuild/runs.jsonl: a line for each of the latest runs that succeeded.

#include "planner/plan.hpp"
#include "support/statistics.hpp"

namespace autobuild {

// Adds the run. Gives the variant's latest surprises under this plan, this one last, or none if it has none.
Sample record_run(const fs::path& root, const Plan& plan, size_t variant, const Values& input, double seconds,
                  std::optional<double> surprise);

}  // namespace autobuild
