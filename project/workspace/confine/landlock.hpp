#pragma once

#include "project/workspace/confine/request.hpp"

namespace autobuild {

// From now on, this process and its children can write only to devices and to what the request allows.
// They cannot start a program in the user's own project.
void restrict_with_landlock(const Request& request);

}  // namespace autobuild
