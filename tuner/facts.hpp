#pragma once

#include "tuner/profiling.hpp"
#include "tuner/search/point.hpp"

namespace autobuild {

// What the option table asks about the program, the processor and the settings, so that no trial is spent on
// an option that cannot matter. What the profile does not tell is taken to hold.
Facts facts_of(const PreparedProject& project, const Processor& processor, const Profile& profile);

// The few sources that do most of the work and can have flags of their own, relative to the project.
HotFiles hot_files_of(const std::vector<BuildStep>& steps, const fs::path& tree, const Profile& profile);

// Those that the configuration needs, of the facts that only a profile suggests.
Facts program_facts_behind(const Configuration& configuration);

}  // namespace autobuild
