#pragma once

// What a project uses outside its own folder.

#include "compilers/wrapper/build_record.hpp"
#include "project/confine/policy.hpp"
#include "project/settings.hpp"

namespace autobuild {

// The absolute paths that the commands, the project's small input files and the environment mention. They
// only help to find where the user may want to write: a path that is missed here is read-only.
std::vector<fs::path> mentioned_paths(const Settings& settings, const fs::path& project);

// The files at or near those paths, and behind the project's links, that are too large for any run to write,
// and what "data" names outside the project. An overlay would copy one that is opened for writing.
std::vector<fs::path> large_outside_inputs(const Settings& settings, const ConfinementPolicy& policy);

// The objects and libraries beside the project, as in ../common, that these steps linked without building
// them, though they have a makefile or a source. They are left from the user's own build.
std::vector<fs::path> old_outside_products(const std::vector<BuildStep>& steps,
                                           const ConfinementPolicy& policy);

}  // namespace autobuild
