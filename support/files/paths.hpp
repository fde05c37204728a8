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

}  // namespace autobuild
