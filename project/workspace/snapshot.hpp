#pragma once

#include <map>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// Enough about a file to tell that it was touched. A folder has only its type, and a size of 1 if it is
// opaque.
struct Stamp {
  fs::file_type type = fs::file_type::none;
  long size = 0;
  long modified = 0;  // nanoseconds
  bool operator==(const Stamp&) const = default;
};

Stamp stamp_of(const fs::path& path);

// Every entry of a tree, by relative path. Links are not followed.
using Snapshot = std::map<std::string, Stamp>;

Snapshot take_snapshot(const fs::path& tree);

// The entries that are new or changed in `after`, a folder before its contents.
Words touched_entries(const Snapshot& before, const Snapshot& after);

}  // namespace autobuild
