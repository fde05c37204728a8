#pragma once

#include <string>
#include <vector>

#include "support/files/paths.hpp"

namespace autobuild {

struct Mount {
  fs::path folder;
  std::string type;
  unsigned long flags = 0;  // as mount(2) takes them
};

// The mounts of this process's namespace.
std::vector<Mount> read_mount_table();

// An overlay cannot show the mounts below its folder, and an ordinary user is not allowed to hide them with
// one.
bool has_mount_below(const std::vector<Mount>& mounts, const fs::path& folder);

// Whether it lies in /dev, /proc or /sys, which hold the kernel's files and not the user's.
bool belongs_to_kernel(const fs::path& path);

}  // namespace autobuild
