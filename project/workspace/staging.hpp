#pragma once

#include "project/workspace/confine/policy.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// No run may write a larger file, so one that exists is an input.
inline constexpr uintmax_t largest_output = 1U << 30U;

// Puts a file from outside the project into a layer, with a time that makes the build rebuild it.
void stage_as_old(const fs::path& product, const fs::path& layer);

// Makes the tree that every candidate starts from, at `destination`, so that a build there compiles
// everything from scratch. Under an overlay it holds only the sources and some small files, since the rest
// shows through. Otherwise it is a copy, with links to the large files, to the paths in `data` and to the
// folders in `ours`. Returns the inputs that no command may change or copy.
std::vector<fs::path> stage_tree(const ConfinementPolicy& policy, const fs::path& destination,
                                 const Words& data, const std::vector<fs::path>& ours);

// An exact copy of a file, link, whiteout or folder, times included.
void copy_exactly(const fs::path& from, const fs::path& to);

bool is_header(const fs::path& file);

}  // namespace autobuild
