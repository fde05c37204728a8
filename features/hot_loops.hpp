#pragma once

#include "profiler/pc_sampler/pc_samples.hpp"

namespace autobuild {

// A loop in the project's own binary.
struct HotLoop {
  int hits = 0;
  Words instructions;  // as assembly, without calls
  // As llvm-mca models this processor: every load hits the cache, and every branch is predicted.
  double cycles = 0;        // The cycles of one iteration.
  double least_cycles = 0;  // The cycles of one iteration if no instruction had to wait for another.

  double vector_share() const;
};

// Finds the innermost loop around each program-counter hit in llvm-objdump's listing. Returns the hottest
// few, in order, without their cycles.
std::vector<HotLoop> find_hot_loops(const std::string& listing, const Hits& hits);

// Empty without LLVM's tools, or for a stripped binary.
std::vector<HotLoop> analyse_hot_loops(const fs::path& binary, const Hits& hits, const fs::path& scratch);

}  // namespace autobuild
