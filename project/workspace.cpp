#include "project/workspace.hpp"

#include <fmt/core.h>

#include "project/staging.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/locations.hpp"
#include "support/process.hpp"

namespace autobuild {
namespace {

// No run needs these, so they are not worth a spare copy.
bool is_intermediate(const fs::path& file) {
  return matches_any(file.extension().string(), ".o .a .d .mod .gch .pch");
}

}  // namespace

bool can_build_side_by_side() {
  const TemporaryDirectory folder;
  return run({.argv = {companion("autobuild-view"), folder.path(), folder.path(), "true"}}).ok();
}

fs::path default_workspace_base() { return cache_home() / "workspaces"; }

fs::path workspace_folder(const fs::path& root, const fs::path& base, const std::string& purpose) {
  return fs::weakly_canonical(fs::absolute(base)) / hash_of(root.string() + purpose);
}

Workspace::Workspace(const fs::path& root, const fs::path& base, const std::string& purpose)
    : folder_(workspace_folder(root, base, purpose)), busy_(folder_ / workspace_lock) {
  if (!busy_.try_lock())
    throw Busy("another autobuild command is working on this project; wait for it, or stop it");
  empty(true);
  fs::create_directories(folder_ / "slots");
}

void Workspace::empty(bool keep_profiles) {
  for (const fs::path& entry : list_folder(folder_)) {
    if (entry.filename() != workspace_lock && !(keep_profiles && entry == profiles())) remove_tree(entry);
  }
  slots_.clear();
  active_.clear();
}

void Workspace::forget_profiles() const { reset_folder(profiles()); }

void Workspace::park() {
  if (!active_.empty()) fs::rename(tree(), parked(active_));
  active_.clear();
}

void Workspace::fork(const std::string& origin, const std::string& slot) {
  discard(slot);
  const bool sealed = holds(origin) && !slots_.at(origin).sealed.empty();
  if (sealed) {
    activate(origin);
    restore();
  }
  park();
  slots_[slot] = {.origin = sealed ? slots_.at(origin).origin : origin};
  active_ = slot;
  copy_exactly(parked(origin), tree());
}

Words Workspace::seal() {
  Slot& slot = slots_.at(active_);
  write_file(tree() / stamp, active_);
  slot.sealed = take_snapshot(tree());
  Words made;
  for (const std::string& path : touched_entries(take_snapshot(parked(slot.origin)), slot.sealed)) {
    if (slot.sealed.at(path).type == fs::file_type::directory || is_intermediate(path)) continue;
    fs::create_directories((spares(active_) / path).parent_path());
    copy_exactly(tree() / path, spares(active_) / path);
    if (slot.sealed.at(path).type == fs::file_type::regular && path != stamp) made.push_back(path);
  }
  return made;
}

void Workspace::activate(const std::string& slot) {
  if (active_ == slot) return;
  park();
  fs::rename(parked(slot), tree());
  active_ = slot;
}

Words Workspace::in_view_of(const std::string& slot, const Words& argv) {
  park();
  fs::create_directory(tree());
  Words line{companion("autobuild-view"), parked(slot), tree()};
  append(line, argv);
  return line;
}

void Workspace::discard(const std::string& slot) {
  remove_tree(active_ == slot ? tree() : parked(slot));
  remove_tree(spares(slot));
  if (active_ == slot) active_.clear();
  slots_.erase(slot);
}

Words Workspace::written_files() const {
  const Snapshot present = take_snapshot(tree());
  Words files = touched_entries(slots_.at(active_).sealed, present);
  std::erase_if(files,
                [&](const std::string& path) { return present.at(path).type != fs::file_type::regular; });
  return files;
}

void Workspace::restore() {
  Slot& slot = slots_.at(active_);
  const Snapshot present = take_snapshot(tree());
  for (const std::string& path : touched_entries(slot.sealed, present)) remove_tree(tree() / path);
  for (const std::string& path : touched_entries(present, slot.sealed)) {
    const bool spare = stamp_of(spares(active_) / path).type != fs::file_type::none;
    if (slot.sealed.at(path).type == fs::file_type::directory) {
      fs::create_directories(tree() / path);
    } else if (spare || stamp_of(parked(slot.origin) / path) == slot.sealed.at(path)) {
      copy_exactly((spare ? spares(active_) : parked(slot.origin)) / path, tree() / path);
    }
  }
}

void Workspace::require_space() const {
  if (fs::space(folder_).available < (1U << 20U)) {
    throw Failure(
        fmt::format("No space left on the device that holds {}; free some, or name another with --workspace",
                    folder_.string()));
  }
}

bool is_workspace(const fs::path& folder) {
  return fs::is_directory(folder) && fs::exists(folder / workspace_lock);
}

std::optional<uintmax_t> remove_workspace(const fs::path& folder) {
  const FileLock busy(folder / workspace_lock);
  if (!busy.try_lock()) return std::nullopt;
  uintmax_t bytes = 0;
  for (const auto& [path, stamp] : take_snapshot(folder)) bytes += stamp.size;
  remove_tree(folder);
  return bytes;
}

}  // namespace autobuild
