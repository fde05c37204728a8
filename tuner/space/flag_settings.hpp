#pragma once

#include "tuner/space/search_space.hpp"

namespace autobuild {

// Checks the "flags" of the settings, since a mistyped flag would otherwise be silently left out or be blamed
// on the compilers. Throws UsageError for a flag that cannot work, and tells the observer of one that does
// nothing.
void check_flag_settings(const Settings& settings, const SearchSpace& search_space, Observer& observer);

}  // namespace autobuild
