#pragma once

// Which configurations `collect` measures.

#include "compilers/options/configuration.hpp"
#include "selector/model/prediction.hpp"
#include "tuner/search/encoder.hpp"

namespace autobuild {

inline constexpr size_t common_count = 32;
inline constexpr int standard_recipe_count = 10;

// The standard recipes, followed by a pseudo-random choice of other configurations that is the same for every
// program.
std::vector<Configuration> common_configurations(std::vector<Configuration> space, size_t count);

// Chooses at most `count` further configurations of `space`, those that the model is least sure of.
// `predictions` has one entry for each configuration of `space`.
std::vector<Configuration> least_certain(const std::vector<Configuration>& space,
                                         const std::vector<Prediction>& predictions,
                                         std::vector<Configuration> measured, size_t count);

// Chooses at most `count` configurations with one or two refinements, each added to one of the standard
// recipes for this processor among `measured`. A refinement that is expected to matter more is likelier. If
// another memory allocator is offered, the first has that, as a tuning would try it early.
std::vector<Configuration> with_refinements(const ToolchainSpaces& spaces,
                                            const std::vector<Configuration>& measured, size_t count,
                                            uint64_t seed);

}  // namespace autobuild
