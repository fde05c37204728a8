#pragma once

#include "tuner/toolbox.hpp"

namespace autobuild {

// A mistyped flag would otherwise be left out in silence, or be blamed on the compilers. Throws UsageError
// for one that cannot work, and tells the observer of one that does nothing.
void check_flag_settings(const Settings& settings, const Toolbox& toolbox, Observer& observer);

}  // namespace autobuild
