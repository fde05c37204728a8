#include "project/workspace/writable_folders.hpp"

#include <unistd.h>

#include <deque>

#include "project/workspace/confine/mount_table.hpp"
#include "support/files/files.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

// Each overlay adds to the cost of every run.
constexpr size_t most_overlays = 48;
constexpr int most_folders_searched = 3000;
constexpr int search_depth = 3;

// Searching a network file system could take very long, or hang.
bool is_remote(const std::vector<Mount>& mounts, const fs::path& folder) {
  return std::ranges::any_of(mounts, [&](const Mount& mount) {
    return mount.folder == folder &&
           matches_any(mount.type, "nfs* autofs lustre gpfs beegfs ceph cifs smb* fuse* 9p panfs wekafs afs");
  });
}

bool can_take_overlay(const std::vector<Mount>& mounts, const fs::path& folder) {
  std::error_code ignored;
  return !belongs_to_kernel(folder) && !has_mount_below(mounts, folder) &&
         access(folder.c_str(), W_OK | X_OK) == 0 && fs::is_directory(fs::symlink_status(folder, ignored));
}

}  // namespace

std::vector<fs::path> find_writable_folders(const std::vector<fs::path>& hints) {
  std::vector<fs::path> resolved;
  for (const fs::path& hint : hints) {
    // This also triggers automounts, so it comes before the mount table is read.
    std::error_code unreachable;
    if (hint.is_absolute()) resolved.push_back(fs::weakly_canonical(hint, unreachable));
  }
  const std::vector<Mount> mounts = read_mount_table();
  std::vector<fs::path> found;
  const auto take = [&](const fs::path& folder) {
    if (is_among(folder, found)) return true;
    if (found.size() == most_overlays || !can_take_overlay(mounts, folder)) return false;
    found.push_back(folder);
    return true;
  };
  for (const fs::path& hint : resolved) {
    fs::path folder;
    for (const fs::path& name : hint) {
      folder /= name;
      if (take(folder)) break;
    }
  }
  std::deque<std::pair<fs::path, int>> pending{{"/", 0}};
  for (int left = most_folders_searched; left > 0 && !pending.empty(); --left, pending.pop_front()) {
    const auto [folder, depth] = pending.front();
    std::error_code ignored;
    if (matches_any(folder.string(), "/dev /proc /sys /run /boot /lost+found") || is_remote(mounts, folder) ||
        !fs::is_directory(fs::symlink_status(folder, ignored)) || take(folder) || depth == search_depth)
      continue;
    for (const fs::path& entry : list_folder(folder)) pending.emplace_back(entry, depth + 1);
  }
  return found;
}

}  // namespace autobuild
