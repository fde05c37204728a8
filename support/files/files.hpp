#pragma once

// Free of other libraries, so that the compiler wrapper can use it.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files/paths.hpp"

namespace autobuild {

std::string read_file(const fs::path& file);

// Creates the folders that it needs.
void write_file(const fs::path& file, std::string_view content);

// Replaces a file so that, after a crash or a full disk, it holds either its old content or all of the new. A
// device or a pipe, such as /dev/stdout, is written in place.
void write_atomically(const fs::path& file, std::string_view content);
// The same for content that is too large for memory. `write` gets the open descriptor, and returns false,
// with errno set, if it failed.
void write_atomically(const fs::path& file, const std::function<bool(int descriptor)>& write);

// The last lines of a log, indented and safe to print.
std::string tail_of(const fs::path& file, size_t lines = 15);

// The entries of a folder in name order. A folder that cannot be listed has none.
std::vector<fs::path> list_folder(const fs::path& folder);

// Like remove_all, but also gets through read-only folders.
void remove_tree(const fs::path& path);

// Leaves `folder` existing and empty.
void reset_folder(const fs::path& folder);

class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace autobuild
