#pragma once

// .autobuild/runs.jsonl: a line for each of the latest runs that succeeded.

#include "planner/plan.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

// Records a run. Returns the variant's latest surprises (see online_refit.hpp) under this plan, ending with
// this run's. Returns nothing if this run has none.
Vector record_run(const fs::path& root, const Plan& plan, size_t variant, const Values& input, double seconds,
                  std::optional<double> surprise);

}  // namespace autobuild
