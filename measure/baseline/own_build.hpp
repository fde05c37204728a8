#pragma once

// The order that builds a variant with the project's own compilers and flags, plus "flags.always".

#include "project/build/builder.hpp"

namespace autobuild {

BuildOrder own_build(const Settings& settings, const Workspace& workspace, const std::string& slot,
                     const Values& values, Seconds timeout);

// Equal for variants that can share such a build.
std::string own_build_key(const Settings& settings, const Values& values);

}  // namespace autobuild
