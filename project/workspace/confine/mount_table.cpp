#include "project/workspace/confine/mount_table.hpp"

#include <mntent.h>
#include <sys/mount.h>

#include "support/error.hpp"

namespace autobuild {

std::vector<Mount> read_mount_table() {
  FILE* table = setmntent("/proc/self/mounts", "re");
  if (table == nullptr) throw Failure("cannot read /proc/self/mounts");
  std::vector<Mount> mounts;
  std::vector<char> line(1U << 16U);
  for (mntent entry{}; getmntent_r(table, &entry, line.data(), static_cast<int>(line.size())) != nullptr;) {
    Mount& mount = mounts.emplace_back(Mount{entry.mnt_dir, entry.mnt_type});
    for (const auto& [option, flag] :
         {std::pair("ro", MS_RDONLY), {"nosuid", MS_NOSUID}, {"nodev", MS_NODEV}, {"noexec", MS_NOEXEC}}) {
      if (hasmntopt(&entry, option) != nullptr) mount.flags |= flag;
    }
  }
  endmntent(table);
  return mounts;
}

bool has_mount_below(const std::vector<Mount>& mounts, const fs::path& folder) {
  return std::ranges::any_of(
      mounts, [&](const Mount& mount) { return mount.folder != folder && is_within(mount.folder, folder); });
}

bool belongs_to_kernel(const fs::path& path) {
  return is_within(path, "/proc") || is_within(path, "/sys") ||
         (is_within(path, "/dev") && !is_within(path, "/dev/shm"));
}

}  // namespace autobuild
