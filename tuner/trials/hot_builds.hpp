#pragma once

// In a large project, a few sources hold nearly all of the run time. A trial then compiles only those, and
// links them with the baseline's objects for the rest. That tells the speed of a configuration at a fraction
// of the cost. Such a build is never shipped: the finalist is built whole before it is tested and confirmed.

#include "compilers/options/configuration.hpp"

namespace autobuild {

// Whether the configuration means the same when it is given to only some of the sources.
bool suits_hot_builds(const Configuration& configuration);

}  // namespace autobuild
