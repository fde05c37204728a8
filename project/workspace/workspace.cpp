#include "project/workspace/workspace.hpp"

#include <fmt/core.h>

#include <utility>

#include "project/workspace/staging.hpp"
#include "project/workspace/whiteouts.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

// No run needs intermediate files, so no spare copy is kept of them.
bool is_intermediate(const fs::path& file) {
  return matches_any(file.extension().string(), ".o .a .d .mod .gch .pch");
}

// An overlay copies a file when it is opened for writing, even if nothing is written. `path` is in a layer.
bool is_unchanged_copy(const std::string& path, const Stamp& stamp) {
  return stamp.type == fs::file_type::regular && stamp == stamp_of("/" + path);
}

}  // namespace

fs::path default_workspace_base() { return cache_home() / "workspaces"; }

fs::path state_folder(const fs::path& root) {
  fs::path folder = root / ".autobuild";
  if (!fs::exists(folder / ".gitignore")) write_atomically(folder / ".gitignore", "*\n");
  return folder;
}

fs::path workspace_folder(const fs::path& root, const fs::path& base, const std::string& purpose) {
  return fs::weakly_canonical(fs::absolute(base)) / hash_of(root.string() + purpose);
}

Workspace::Workspace(const fs::path& root, const fs::path& base, const std::string& purpose,
                     const fs::path& logs)
    : project_(root),
      folder_(workspace_folder(root, base, purpose)),
      logs_(logs.empty() ? folder_ / "logs" : logs),
      busy_(folder_ / workspace_lock) {
  if (!busy_.try_lock())
    throw Busy("another autobuild command is working on this project; wait for it, or stop it");
  empty(true);
  fs::create_directories(folder_ / "slots");
  fs::create_directories(logs_);
}

void Workspace::empty(bool keep_profiles) {
  for (const fs::path& entry : list_folder(folder_)) {
    if (entry.filename() != workspace_lock && entry != objects() && !(keep_profiles && entry == profiles()))
      remove_tree(entry);
  }
  slots_.clear();
  active_.clear();
}

void Workspace::branch_off(const fs::path& folder, const fs::path& logs,
                           const std::function<bool(const std::string&)>& keeps) {
  const fs::path before = std::exchange(folder_, folder);
  logs_ = logs;
  fs::create_directories(logs_);
  std::erase_if(slots_, [&](const auto& slot) { return !keeps(slot.first); });
  for (const fs::path& layer : list_folder(before / "slots")) {
    const std::string slot = layer.filename();
    if (!keeps(slot)) continue;
    copy_exactly(layer, parked(slot));
    if (const fs::path old = after_move(spares(slot), folder_, before); fs::exists(old))
      copy_exactly(old, spares(slot));
    // The links to inputs that were too large to copy lead through the workspace.
    for (const auto& [path, stamp] : take_snapshot(parked(slot))) {
      if (stamp.type != fs::file_type::symlink) continue;
      const fs::path link = parked(slot) / path;
      const fs::path target = after_move(fs::read_symlink(link), before, folder_);
      fs::remove(link);
      fs::create_symlink(target, link);
      if (holds(slot) && slots_.at(slot).sealed.contains(path)) slots_.at(slot).sealed[path] = stamp_of(link);
    }
  }
}

void Workspace::forget_profiles() const { reset_folder(profiles()); }

void Workspace::park() {
  if (!active_.empty()) fs::rename(active_layer(), parked(active_));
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
  copy_exactly(parked(origin), active_layer());
}

Words Workspace::seal() {
  Slot& slot = slots_.at(active_);
  write_file(tree() / stamp, active_);
  slot.sealed = take_snapshot(active_layer());
  Words made;
  for (const std::string& path : touched_entries(take_snapshot(parked(slot.origin)), slot.sealed)) {
    if (slot.sealed.at(path).type == fs::file_type::directory || is_intermediate(path)) continue;
    fs::create_directories((spares(active_) / path).parent_path());
    copy_exactly(active_layer() / path, spares(active_) / path);
    const fs::path name = (active_layer() / path).lexically_relative(tree());
    if (slot.sealed.at(path).type == fs::file_type::regular && name != stamp &&
        !is_unchanged_copy(path, slot.sealed.at(path)))
      made.push_back(name);
  }
  return made;
}

void Workspace::activate(const std::string& slot) {
  if (active_ == slot) return;
  park();
  fs::rename(parked(slot), active_layer());
  active_ = slot;
}

void Workspace::discard(const std::string& slot) {
  remove_tree(active_ == slot ? active_layer() : parked(slot));
  remove_tree(spares(slot));
  if (active_ == slot) active_.clear();
  slots_.erase(slot);
}

// A run writes to an opened input in place, so one that it has changed is its output.
void Workspace::take_changed_inputs() const {
  if (!fs::exists(opened_inputs())) return;
  for (const auto& [path, stamp] : take_snapshot(opened_inputs())) {
    if (stamp.type != fs::file_type::regular || is_unchanged_copy(path, stamp)) continue;
    fs::create_directories((active_layer() / path).parent_path());
    fs::rename(opened_inputs() / path, active_layer() / path);
  }
}

// Later runs get this copy, so that their time does not include making another.
void Workspace::keep_opened_input(const std::string& path, const Stamp& stamp) const {
  constexpr long least_size = 1 << 16;
  if (stamp.size < least_size || !is_unchanged_copy(path, stamp)) return;
  fs::create_directories((opened_inputs() / path).parent_path());
  fs::rename(active_layer() / path, opened_inputs() / path);
}

std::map<std::string, fs::path> Workspace::written_files() const {
  take_changed_inputs();
  const Snapshot present = take_snapshot(active_layer());
  std::map<std::string, fs::path> files;
  for (const std::string& path : touched_entries(slots_.at(active_).sealed, present)) {
    const fs::path seen = "/" + path;
    // Git refreshes its index whenever it is asked for the state of the tree.
    if (present.at(path).type != fs::file_type::regular || is_unchanged_copy(path, present.at(path)) ||
        contains(seen.string(), "/.git/"))
      continue;
    files[is_within(seen, project_) ? seen.lexically_relative(project_) : seen] = active_layer() / path;
  }
  return files;
}

void Workspace::restore() {
  const Slot& slot = slots_.at(active_);
  take_changed_inputs();
  Snapshot present = take_snapshot(active_layer());
  const Words touched = touched_entries(slot.sealed, present);
  for (const std::string& path : touched) keep_opened_input(path, present.at(path));
  for (const std::string& path : touched) {
    remove_tree(active_layer() / path);
    // Everything below it has gone too. Those paths are consecutive in the snapshot.
    present.erase(present.lower_bound(path + "/"), present.lower_bound(path + static_cast<char>('/' + 1)));
  }
  for (const std::string& path : touched_entries(present, slot.sealed)) {
    const bool spare = stamp_of(spares(active_) / path).type != fs::file_type::none;
    if (const Stamp& sealed = slot.sealed.at(path); sealed.type == fs::file_type::directory) {
      fs::create_directories(active_layer() / path);
      if (sealed.size != 0) make_opaque(active_layer() / path);
    } else if (spare || stamp_of(parked(slot.origin) / path) == sealed) {
      copy_exactly((spare ? spares(active_) : parked(slot.origin)) / path, active_layer() / path);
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
