#pragma once

#include "tests/bench/compare/methods.hpp"

namespace autobuild::bench {

// Builds what each method held to be best at a few points of the budget, and times them all together with the
// baseline, on fresh interleaved runs. One whose output is wrong there counts as the baseline.
Json retime(const std::map<std::string, Attempt>& attempts, const ProjectOptions& options);

}  // namespace autobuild::bench
