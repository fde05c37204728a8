#pragma once

#include <functional>
#include <optional>

#include "project/workspace/confine/policy.hpp"
#include "project/workspace/snapshot.hpp"
#include "support/files/file_lock.hpp"

namespace autobuild {

// In a workspace, the layer of the active slot.
inline constexpr const char* active_slot_folder = "active";
// In a workspace, the cache that project/build/object_cache.hpp describes.
inline constexpr const char* object_cache_folder = "objects";

// Where a project is built and run, away from the user's files.
//
// Each candidate has a slot, which is a layer: its tree and what it wrote elsewhere, under their absolute
// paths. The active slot is always at one path, and a rename swaps it with another. So nothing that is built
// or recorded depends on the slot.
class Workspace {
 public:
  // Holds the slot's name, at the top of each sealed tree.
  static constexpr const char* stamp = ".autobuild-slot";

  // Takes the project's folder below `base`, and empties it apart from its PGO data and its cache of objects.
  // Throws Failure if it is in use. With a `purpose`, it takes a different folder than a tuning does. Logs go
  // to `logs`, or else to the workspace.
  Workspace(const fs::path& root, const fs::path& base, const std::string& purpose = "",
            const fs::path& logs = {});

  const fs::path& folder() const { return folder_; }
  const fs::path& project() const { return project_; }
  fs::path active_layer() const { return folder_ / active_slot_folder; }
  fs::path tree() const { return in_layer(active_layer(), project_); }
  fs::path profiles() const { return folder_ / "profiles"; }
  fs::path objects() const { return folder_ / object_cache_folder; }
  fs::path scratch(const std::string& purpose) const { return folder_ / "scratch" / purpose; }
  fs::path log(const std::string& name) const { return logs_ / (name + ".log"); }
  // Makes the slot the active one, and gives the tree in which its files can then be read.
  fs::path tree_of(const std::string& slot) {
    activate(slot);
    return tree();
  }
  // Where a slot's layer is while it is not active.
  fs::path parked(const std::string& slot) const { return folder_ / "slots" / slot; }

  // Makes `slot` the active one, as a copy of `origin`, or of that slot as it was sealed.
  void fork(const std::string& origin, const std::string& slot);
  // Records the active slot's present state as the one that `restore` returns to. Returns the files that were
  // made since the fork, relative to the tree.
  Words seal();
  // Makes `slot` a sealed copy of the sealed slot `origin`.
  void duplicate(const std::string& origin, const std::string& slot) {
    fork(origin, slot);
    seal();
  }
  void activate(const std::string& slot);
  // Leaves no slot active.
  void park();
  bool holds(const std::string& slot) const { return slots_.contains(slot); }
  void discard(const std::string& slot);

  // For a forked process: goes on in another folder, with copies of the slots that `keeps` selects. No slot
  // may be active, and the other process must leave the slots alone until this returns.
  void branch_off(const fs::path& folder, const fs::path& logs,
                  const std::function<bool(const std::string&)>& keeps);

  // Removes the PGO data of earlier tunings.
  void forget_profiles() const;

  // Frees the disk of every slot.
  void empty(bool keep_profiles);

  // The files in the active slot that were written since it was sealed, and where we find them. Those in the
  // project are named relative to it, and the others by their absolute paths.
  std::map<std::string, fs::path> written_files() const;
  // Undoes all that happened in the active slot since it was sealed.
  void restore();

  // Throws Failure if the disk is full, so that no candidate takes the blame for that.
  void require_space() const;

 private:
  struct Slot {
    std::string origin;
    Snapshot sealed;
  };
  void take_changed_inputs() const;
  void keep_opened_input(const std::string& path, const Stamp& stamp) const;
  fs::path opened_inputs() const { return ConfinementPolicy{.workspace = folder_}.opened_inputs(); }
  fs::path spares(const std::string& slot) const { return folder_ / "spares" / slot; }

  fs::path project_;
  fs::path folder_;
  fs::path logs_;
  FileLock busy_;
  std::map<std::string, Slot> slots_;
  std::string active_;
};

fs::path default_workspace_base();

// The project's .autobuild/ folder, created if need be. It tells git to ignore it.
fs::path state_folder(const fs::path& root);

// A project's folder below `base`.
fs::path workspace_folder(const fs::path& root, const fs::path& base, const std::string& purpose = "");

// The lock file in a workspace, which whoever uses the workspace holds.
inline constexpr const char* workspace_lock = "autobuild-workspace";

bool is_workspace(const fs::path& folder);

// Returns the bytes freed, or nothing if the workspace is in use.
std::optional<uintmax_t> remove_workspace(const fs::path& folder);

}  // namespace autobuild
