#pragma once

#include <vector>

#include "support/files/paths.hpp"

namespace autobuild {

// The folders that get an overlay, so that a confined command can write wherever the user can: the topmost
// ones that the user can write to and that have no mount below them. None lies within another.
// Local file systems are searched three levels deep. Elsewhere, only those around the `hints` are found.
std::vector<fs::path> find_writable_folders(const std::vector<fs::path>& hints);

}  // namespace autobuild
