#pragma once

// GCC's PGO data: for each compilation, a .gcda file of counters and a .gcno file with its flow graphs. The
// format is described in GCC's gcov-io.h.

#include "features/execution_counts.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// Rewrites each .gcda file in the folder so that no code of a function that ran seems never to run, as
// flow_graph.hpp explains. A file for which that fails is removed, as are the .gcno files.
CodeReach smooth_gcc_profiles(const fs::path& folder);

}  // namespace autobuild
