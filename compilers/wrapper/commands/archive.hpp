#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files/paths.hpp"

namespace autobuild {

// Where an object's bytes lie: in an archive, or in a file of their own.
struct ObjectPlace {
  std::string name;
  fs::path file;
  uint64_t offset = 0;
  uint64_t size = 0;
};

// The members of a static library in GNU's format, thin or not, in order. Any other file has none.
std::vector<ObjectPlace> archive_members(const fs::path& archive);

// Reads part of a file. The result is shorter if the file ends sooner.
std::string read_bytes(const fs::path& file, uint64_t offset, uint64_t size);

}  // namespace autobuild
