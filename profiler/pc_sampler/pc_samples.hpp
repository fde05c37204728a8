#pragma once

#include <map>

#include "profiler/run/workload.hpp"

namespace autobuild {

using Hits = std::map<uint64_t, int>;  // How often the program counter was found at each address of a binary.

// Where one plain run spent its processor time, by binary.
using PcSamples = std::map<fs::path, Hits>;

int total_of(const Hits& hits);

// Empty if the run fails.
PcSamples sample_run(const PrefixedRun& run, const fs::path& scratch);

}  // namespace autobuild
