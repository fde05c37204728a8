#pragma once

// Merges what several collections say about one program on one processor type.

#include <vector>

#include "datasets/measurements.hpp"

namespace autobuild {

// Each feature's median. Simulated values count only where there is no real one.
Features merge_features(const std::vector<Features>& profiles);

// One measurement for each configuration, in order of first appearance. Speed-ups are averaged
// geometrically, by their runs. A crash or a wrong output outweighs any number of good runs. A failed
// build or a timeout does not, since the machine may have been at fault.
std::vector<Measurement> merge_measurements(const std::vector<Measurement>& measurements);

}  // namespace autobuild
