#include "project/workspace/snapshot.hpp"

#include <sys/stat.h>

#include "project/workspace/whiteouts.hpp"

namespace autobuild {

Stamp stamp_of(const fs::path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return {};
  if (S_ISDIR(status.st_mode)) return {fs::file_type::directory, is_opaque(path) ? 1 : 0};
  if (S_ISLNK(status.st_mode)) return {fs::file_type::symlink, status.st_size};
  if (!S_ISREG(status.st_mode)) return {fs::file_type::unknown};
  return {fs::file_type::regular, status.st_size,
          status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec};
}

Snapshot take_snapshot(const fs::path& tree) {
  Snapshot snapshot;
  const size_t prefix = (tree / "").string().size();
  for (const auto& entry :
       fs::recursive_directory_iterator(tree, fs::directory_options::skip_permission_denied)) {
    snapshot[entry.path().string().substr(prefix)] = stamp_of(entry);
  }
  return snapshot;
}

Words touched_entries(const Snapshot& before, const Snapshot& after) {
  Words touched;
  for (const auto& [path, stamp] : after) {
    const auto old = before.find(path);
    if (old == before.end() || old->second != stamp) touched.push_back(path);
  }
  return touched;
}

}  // namespace autobuild
