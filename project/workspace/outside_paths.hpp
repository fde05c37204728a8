#pragma once

// What a project uses outside its own folder.

#include "compilers/wrapper/build_record.hpp"
#include "project/settings/settings.hpp"
#include "project/workspace/confine/policy.hpp"

namespace autobuild {

// The absolute paths that the commands, the project's small input files and the environment mention. They
// help to find where a run may want to write. A path that is missed here is read-only.
std::vector<fs::path> mentioned_paths(const Settings& settings, const fs::path& project);

// The large input files outside the project: those at or near the mentioned paths or behind the project's
// links that are larger than any run may write, and those that "data" names. An overlay would copy such a
// file when it is opened for writing.
std::vector<fs::path> large_outside_inputs(const Settings& settings, const ConfinementPolicy& policy);

// The objects and libraries beside the project, as in ../common, that these steps linked without building
// them, although they have a makefile or a source. They are left over from the user's own build.
std::vector<fs::path> old_outside_products(const std::vector<BuildStep>& steps,
                                           const ConfinementPolicy& policy);

}  // namespace autobuild
