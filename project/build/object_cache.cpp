#include "project/build/object_cache.hpp"

#include <fstream>
#include <map>

#include "project/workspace/workspace.hpp"
#include "support/files/files.hpp"

namespace autobuild {

CacheUse take_cache_use(const fs::path& folder, Seconds building) {
  CacheUse use;
  Seconds compiling{};
  std::ifstream log(folder / cache_log_file);
  bool hit = false;
  for (double seconds = 0; log >> hit >> seconds; use.hits += hit ? 1 : 0)
    (hit ? use.saved : compiling) += Seconds(seconds);
  fs::remove(folder / cache_log_file);
  // The last build without hits showed how many compilers this project runs at once.
  const fs::path parallelism_file = folder / "parallelism";
  double parallelism = std::max(compiling / building, 1.0);
  if (use.hits == 0) write_file(parallelism_file, std::to_string(parallelism));
  if (double earlier = 0; std::ifstream(parallelism_file) >> earlier) parallelism = std::max(earlier, 1.0);
  use.saved = std::max(use.saved, Seconds(0)) / parallelism;
  return use;
}

void trim_object_caches(const fs::path& base, uintmax_t limit) {
  // Another command may be changing its own entries meanwhile.
  std::error_code gone;
  std::multimap<fs::file_time_type, std::pair<fs::path, uintmax_t>, std::greater<>> entries;
  for (const fs::path& workspace : list_folder(base)) {
    if (!fs::exists(workspace / workspace_lock, gone)) continue;
    for (const fs::path& file : list_folder(workspace / object_cache_folder)) {
      const uintmax_t size = fs::file_size(file, gone);
      if (!gone && file.extension() == cache_entry_extension)
        entries.emplace(fs::last_write_time(file, gone), std::pair(file, size));
    }
  }
  for (uintmax_t total = 0; const auto& [time, entry] : entries) {
    total += entry.second;
    if (total > limit) fs::remove(entry.first, gone);
  }
}

}  // namespace autobuild
