#pragma once

#include <set>

#include "measure/prepare.hpp"

namespace autobuild {

// The sources and libraries outside the project that its build reaches by a relative path, as in ../common. A
// kept build is made in a copy of the project, which needs copies of them beside it.
std::set<fs::path> neighbouring_files(const ProjectOptions& project, const Settings& resolved);

}  // namespace autobuild
