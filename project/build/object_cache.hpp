#pragma once

// The baseline's objects are kept in the project's workspace from one command to the next, so that a tuning
// after a small edit compiles only what changed. The folder has one entry for each compiler command, which is
// replaced when that command's inputs change. No candidate is ever built from it.

#include "support/files/paths.hpp"
#include "support/time.hpp"

namespace autobuild {

inline constexpr const char* cache_entry_extension = ".entry";
// autobuild-object-cache adds a line here for each compilation: whether it was a hit, and the seconds that it
// saved or took.
inline constexpr const char* cache_log_file = "log";
// For all the workspaces in one folder together.
inline constexpr uintmax_t object_cache_limit = 2ULL << 30U;

struct CacheUse {
  size_t hits = 0;
  Seconds saved{};  // How much longer the build would have taken without them.
};

// Reads and removes the log of a build that took this long.
CacheUse take_cache_use(const fs::path& folder, Seconds building);

// Removes the entries that were used longest ago, until those of all workspaces in `base` fit the limit.
void trim_object_caches(const fs::path& base, uintmax_t limit = object_cache_limit);

}  // namespace autobuild
