#pragma once

#include "cli/summaries/summary.hpp"
#include "tuner/slurm/cluster_tuning.hpp"

namespace autobuild {

Summary cluster_summary(const std::vector<PlacedTuning>& tunings);
Json cluster_document(const std::vector<PlacedTuning>& tunings);

}  // namespace autobuild
