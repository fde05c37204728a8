#pragma once

#include "cli/summary.hpp"
#include "tuner/cluster/spread.hpp"

namespace autobuild {

Summary cluster_summary(const std::vector<PlacedTuning>& tunings);
Json cluster_document(const std::vector<PlacedTuning>& tunings);

}  // namespace autobuild
