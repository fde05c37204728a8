#pragma once

// Turns settings that declare variants, platforms and inputs into the settings of one build and one run.

#include "project/settings/settings.hpp"

namespace autobuild {

// These names hold the options for `java` and for `nvcc` among the values. They cannot clash, since no
// declared name has a space.
inline constexpr const char* jvm_options = "jvm options";
inline constexpr const char* nvcc_options = "nvcc options";

// Throws UsageError for an unknown placeholder, for a name that no command uses, and past the limit on
// combinations. Settings that declare nothing have no placeholders.
void check_placeholders(const Settings& settings, const std::string& origin);

// Every combination of variants that the constraints allow for the usual inputs, on the platforms that are
// not missing. The first is the baseline's, and there is always one. Throws UsageError otherwise.
std::vector<Values> combinations(const Settings& settings);
// The same for this input. A constraint on an input that it lacks rules nothing out.
std::vector<Values> combinations_for(const Settings& settings, const Values& input);

// Whether the constraints let this variant run on this input.
bool is_allowed_on(const Settings& settings, const Values& variant, const Values& input);

// Adds whatever `values` lacks, from the first combination of its platform and from the inputs' usual values.
Values completed(const Settings& settings, const Values& values);

// The platform of `values`, or else the baseline's. Null if the settings declare none.
const Platform* platform_of(const Settings& settings, const Values& values);
bool is_foreign(const Settings& settings, const Values& values);

// The settings with the platform's commands, and with every placeholder filled in. `run` replaces the
// settings' own run command.
Settings resolve(const Settings& settings, const Values& values, const std::string& run = "");

// A key of resolved settings that is equal if their configure and build steps are equal, apart from the
// flags.
std::string build_key(const Settings& resolved);
// The same for everything that their runs depend on, apart from the build.
std::string run_key(const Settings& resolved);

}  // namespace autobuild
