#pragma once

// Header-only and free of other libraries, so that the compiler wrapper can use it.

#include <algorithm>
#include <filesystem>

namespace autobuild {

namespace fs = std::filesystem;

// Whether `path` is `folder` or lies below it, judged by name alone.
inline bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

// Where a path is once the folder `from` has moved to `to`.
inline fs::path after_move(const fs::path& path, const fs::path& from, const fs::path& to) {
  if (path == from) return to;
  return is_within(path, from) ? to / path.lexically_relative(from) : path;
}

}  // namespace autobuild
