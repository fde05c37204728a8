#pragma once

// Which configurations `collect` measures.

#include "compilers/configuration.hpp"
#include "selector/prediction.hpp"

namespace autobuild {

inline constexpr size_t common_count = 32;

// The standard recipes first, then a sample of the rest that does not depend on the program.
std::vector<Configuration> common_configurations(std::vector<Configuration> space, size_t count);

// At most `count` more of `space`: those that the model is least sure of. There is a prediction for each.
std::vector<Configuration> least_certain(const std::vector<Configuration>& space,
                                         const std::vector<Prediction>& predictions,
                                         std::vector<Configuration> measured, size_t count);

}  // namespace autobuild
