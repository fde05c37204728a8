#pragma once

#include <optional>
#include <string>

#include "support/files/paths.hpp"

namespace autobuild {

// A hash of the code and data that an executable or shared library loads, so that two builds which differ
// only in debug information or build ID count as the same. Returns nothing for any other kind of file.
std::optional<std::string> binary_identity(const fs::path& file);

}  // namespace autobuild
