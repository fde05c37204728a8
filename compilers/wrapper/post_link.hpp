#pragma once

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The file name of an executable's profile for BOLT.
std::string layout_profile_name(const fs::path& executable);

// Has BOLT instrument a freshly linked executable, or lay it out by its profile, and gives the exit status.
// Nothing is done to a program that the workload does not run.
int lay_out(const Recipe& recipe, const fs::path& executable);

}  // namespace autobuild
