#pragma once

#include <optional>
#include <string>

#include "support/paths.hpp"

namespace autobuild {

// A hash of the code and data that an executable or shared library loads, so that two builds that differ
// only in debug information or build ID are known to be one. Nothing for any other kind of file.
std::optional<std::string> binary_identity(const fs::path& file);

}  // namespace autobuild
