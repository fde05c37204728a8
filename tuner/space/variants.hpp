#pragma once

// Presents the settings' variants as options of a configuration, so that the search treats them as it does
// flags.

#include "compilers/options/toolchain_space.hpp"
#include "project/variants/resolution.hpp"

namespace autobuild {

// The values that a configuration stands for, with its options for `java` and `nvcc`.
Values values_of(const Configuration& configuration);

// Adds the combinations of variants, and the conditions that their platforms meet.
void add_variants(const Settings& settings, SpaceLimits& limits);

// The inputs whose usual values a tuning takes, as "n=500". Empty if there is none.
std::string usual_inputs(const Settings& settings);

}  // namespace autobuild
