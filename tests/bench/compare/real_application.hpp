#pragma once

#include "tests/bench/compare/methods.hpp"

namespace autobuild::bench {

// Tunes the project within its budget. Then builds the ten standard recipes from all sources, with all the
// time that they need, and times the best two against the lock's build on fresh, interleaved, verified runs
// of the whole job.
Json compare_with_recipes(const ProjectOptions& options, uint64_t seed);

}  // namespace autobuild::bench
