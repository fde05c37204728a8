#pragma once

#include "support/parallel.hpp"

namespace autobuild {

// The cores that this process may use, each with its hardware threads. Cores that share a cache follow each
// other. The list is empty if hwloc cannot tell.
std::vector<ProcessorSet> usable_cores();

// Divides the cores into `count` runs of neighbours, whose sizes differ by one core at most.
std::vector<ProcessorSet> divide_cores(const std::vector<ProcessorSet>& cores, size_t count);

}  // namespace autobuild
