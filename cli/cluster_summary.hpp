#pragma once

#include "tuner/cluster/spread.hpp"

namespace autobuild {

void print_cluster_summary(const std::vector<PlacedTuning>& tunings);
Json cluster_document(const std::vector<PlacedTuning>& tunings);

}  // namespace autobuild
