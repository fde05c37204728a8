#pragma once

#include "measure/profiling/profiling.hpp"
#include "tuner/search/encoder.hpp"

namespace autobuild {

// The conditions that hold for this program, processor and settings, such as "calls" or "avx2". Rows of the
// option table require them, so that no trial is spent on an option that cannot matter. A condition about
// which the profile says nothing is taken to hold.
OptionConditions conditions_of(const PreparedProject& project, const Processor& processor,
                               const Profile& profile);

// The few sources that do most of the work and can have flags of their own, relative to the project.
HotFiles hot_files_of(const std::vector<BuildStep>& steps, const fs::path& tree, const Profile& profile);

// The profile-derived conditions, such as "nests", that this configuration's options require.
OptionConditions program_conditions_behind(const Configuration& configuration);

}  // namespace autobuild
