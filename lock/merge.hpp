#pragma once

#include "lock/lock.hpp"

namespace autobuild {

// What became of one processor type that the locks do not agree on.
struct Merged {
  std::string type;
  std::string from;
  bool contested = false;  // Whether several locks had changed it, so that the most certain gain was taken.
};

// Merges into the lock in `root` the entries that other copies of it have added or changed, with their PGO
// data. Each source is a lock file, or a folder that has one.
std::vector<Merged> merge_locks(const fs::path& root, const std::vector<fs::path>& sources);

// The same for the two sides of a conflict that git has left in the lock.
std::vector<Merged> merge_conflict(const fs::path& root);

}  // namespace autobuild
