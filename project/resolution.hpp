#pragma once

// From settings that declare variants, platforms and inputs to those of one build and one run.

#include "project/settings.hpp"

namespace autobuild {

// Among the values, these hold options for `java` and for `nvcc`. No declared name has a space.
inline constexpr const char* jvm_options = "jvm options";
inline constexpr const char* nvcc_options = "nvcc options";

// Throws UsageError for an unknown placeholder, for a name that no command uses, and past the limit on
// combinations. Settings that declare nothing have no placeholders.
void check_placeholders(const Settings& settings, const std::string& origin);

// Every combination of variants that the constraints allow, on the platforms that are not missing. The first
// is the baseline's, and there is always one. Throws UsageError otherwise.
std::vector<Values> combinations(const Settings& settings);

// With what `values` lacks: the first combination of its platform, and the inputs' usual values.
Values completed(const Settings& settings, const Values& values);

// That of `values`, or else the baseline's. Null if the settings declare none.
const Platform* platform_of(const Settings& settings, const Values& values);
bool is_foreign(const Settings& settings, const Values& values);

// With the platform's commands, and no placeholder. `run` stands in for the settings' own.
Settings resolve(const Settings& settings, const Values& values, const std::string& run = "");

// Of resolved settings. Equal where their configure and build steps are, the flags aside.
std::string build_key(const Settings& resolved);
// Likewise for all that their runs depend on, besides the build.
std::string run_key(const Settings& resolved);

}  // namespace autobuild
