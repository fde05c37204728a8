#pragma once

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The file name of an executable's profile for BOLT.
std::string layout_profile_name(const fs::path& executable);

// Runs BOLT on a freshly linked executable, to instrument it or to lay it out by its counts, and returns the
// exit status. A program that the workload does not run is left alone.
int lay_out(const Recipe& recipe, const fs::path& executable);

}  // namespace autobuild
