#pragma once

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The file name of an executable's profile for BOLT.
std::string layout_profile_name(const fs::path& executable);

// The command that makes BOLT write `result` from a freshly linked executable: instrumented, or laid out by
// its profile. Empty if there is nothing to do, as for a program that the workload does not run.
Words bolt_command(const Recipe& recipe, const fs::path& executable, const fs::path& result);

}  // namespace autobuild
