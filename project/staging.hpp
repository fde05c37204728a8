#pragma once

#include "project/relocation.hpp"

namespace autobuild {

// Copies the user's tree to `destination`, so that a build there compiles everything afresh and nothing
// in it leads back. The paths in `data` are shared by links. Those in `left_out` are not copied.
// Throws UsageError for what cannot be redirected.
void stage_tree(const Relocation& relocation, const fs::path& destination, const Words& data,
                const std::vector<fs::path>& left_out);

// An exact copy of a file, link or folder, times included.
void copy_exactly(const fs::path& from, const fs::path& to);

}  // namespace autobuild
