#include "project/workspace/confine/outside_files.hpp"

#include <sys/stat.h>

namespace autobuild {
namespace {

std::pair<uintmax_t, fs::file_time_type> size_and_time(const fs::path& file) {
  return {fs::file_size(file), fs::last_write_time(file)};
}

void replace_with_copy(const fs::path& from, const fs::path& to) {
  fs::remove_all(to);
  fs::create_directories(to.parent_path());
  if (fs::is_symlink(from)) return fs::copy_symlink(from, to);
  // An overlay marks a deleted file with a character device. On a file system that cannot hold one, the
  // deletion is forgotten.
  if (fs::is_character_file(from)) return static_cast<void>(mknod(to.c_str(), S_IFCHR, 0));
  fs::copy_file(from, to);
  fs::last_write_time(to, fs::last_write_time(from));
}

}  // namespace

void OutsideFiles::load(const fs::path& folder, const fs::path& upper) {
  for (const fs::path& layer : {request_.layer, request_.policy.cache_layer()}) {
    if (fs::is_directory(in_layer(layer, folder))) load_entry(in_layer(layer, folder), folder, upper);
  }
}

void OutsideFiles::load_entry(const fs::path& from, const fs::path& path, const fs::path& to) {
  if (path == request_.policy.project) return;
  const fs::file_status status = fs::symlink_status(from);
  if (!fs::is_directory(status)) {
    replace_with_copy(from, to);
    if (fs::is_regular_file(status)) loaded_[path] = size_and_time(to);
    return;
  }
  std::error_code missing;
  const fs::file_status original = fs::status(path, missing);
  if (fs::create_directory(to) && fs::is_directory(original)) fs::permissions(to, original.permissions());
  for (const fs::directory_entry& entry : fs::directory_iterator(from))
    load_entry(entry, path / entry.path().filename(), to / entry.path().filename());
}

void OutsideFiles::save(const fs::path& uppers) const {
  const ConfinementPolicy& policy = request_.policy;
  for (const fs::path& folder : policy.layered) {
    // Shared memory ends with the command.
    if (folder != "/dev/shm" && fs::exists(in_layer(uppers, folder)))
      save_entry(in_layer(uppers, folder), folder);
  }
  if (fs::exists(uppers.parent_path() / "original-upper"))
    save_linked_files(uppers.parent_path() / "original-upper");
}

void OutsideFiles::save_entry(const fs::path& from, const fs::path& path) const {
  const ConfinementPolicy& policy = request_.policy;
  if (path == policy.project) return;
  const bool is_cache =
      request_.role != "build" &&
      std::ranges::any_of(policy.caches, [&](const fs::path& cache) { return is_within(path, cache); });
  const fs::path to = in_layer(is_cache ? policy.cache_layer() : request_.layer, path);
  const fs::file_status status = fs::symlink_status(from);
  if (fs::is_directory(status)) {
    if (!fs::is_directory(fs::symlink_status(to))) fs::remove(to);
    fs::create_directories(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from))
      save_entry(entry, path / entry.path().filename());
  } else if (fs::is_regular_file(status)) {
    const auto old = loaded_.find(path);
    if (old == loaded_.end() || old->second != size_and_time(from)) replace_with_copy(from, to);
  } else if (fs::is_symlink(status) || (fs::is_character_file(status) && request_.role == "build")) {
    replace_with_copy(from, to);
  }
}

// A file that was written through its link in the copy takes the link's place.
void OutsideFiles::save_linked_files(const fs::path& upper) const {
  for (auto entry = fs::recursive_directory_iterator(upper); entry != fs::recursive_directory_iterator();
       ++entry) {
    const fs::path to = request_.tree() / entry->path().lexically_relative(upper);
    if (!fs::is_symlink(to)) continue;
    entry.disable_recursion_pending();
    if (fs::is_regular_file(entry->symlink_status())) replace_with_copy(entry->path(), to);
  }
}

}  // namespace autobuild
