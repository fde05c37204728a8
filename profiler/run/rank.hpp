#pragma once

#include "support/process/environment.hpp"

namespace autobuild {

// The number that the launcher gave this process, or 0 without a launcher.
inline long own_rank() {
  std::string rank;
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"}) {
    if (rank.empty()) rank = variable(name);
  }
  return std::strtol(rank.c_str(), nullptr, 10);
}

}  // namespace autobuild
