#pragma once

// How the upper layer of an overlay hides the user's files. A whiteout is a device node that stands for a
// deleted entry. An opaque folder shows nothing of the user's folder of the same name.

#include "support/files/paths.hpp"

namespace autobuild {

bool is_whiteout(const fs::path& path);
// Throws Failure.
void make_whiteout(const fs::path& path);

bool is_opaque(const fs::path& folder);
void make_opaque(const fs::path& folder);

// Whether the file system of `folder` can hold both. Leaves a whiteout there, and the folder opaque.
bool can_hold_whiteouts(const fs::path& folder);

}  // namespace autobuild
