#pragma once

#include "compilers/options/configuration.hpp"
#include "selector/model/prediction.hpp"

namespace autobuild {

// Repeats a tuning's search on outlines whose gains were measured before. It takes the trials of `opening`,
// which must not be empty, and then those from which the surrogate expects the most, having seen only the
// gains of the trials so far. Returns the indices of at most `count` trials, in their order.
std::vector<size_t> replay_search(const std::vector<Configuration>& outlines,
                                  const std::vector<Prediction>& predictions, const Vector& gains,
                                  std::vector<size_t> opening, size_t count);

}  // namespace autobuild
