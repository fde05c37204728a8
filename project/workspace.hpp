#pragma once

#include <optional>

#include "project/snapshot.hpp"
#include "support/file_lock.hpp"

namespace autobuild {

// Where a project is built and run, away from the user's files.
//
// Every candidate is configured, built and run at one path, tree(). The others wait in slots, and a rename
// swaps them. So no binary, run path, profile or environment depends on the slot.
class Workspace {
 public:
  // Holds the slot's name, at the top of each sealed tree.
  static constexpr const char* stamp = ".autobuild-slot";

  // Takes the project's folder below `base`, emptied but for its profiles. Throws Failure if it is in use.
  // With a `purpose`, it takes another folder than a tuning's.
  Workspace(const fs::path& root, const fs::path& base, const std::string& purpose = "");

  const fs::path& folder() const { return folder_; }
  fs::path tree() const { return folder_ / "tree"; }
  fs::path profiles() const { return folder_ / "profiles"; }
  // Where a slot's files are while another is active.
  fs::path parked(const std::string& slot) const { return folder_ / "slots" / slot; }

  // Makes `slot` the active one, as a copy of `origin`, or of that slot as it was sealed.
  void fork(const std::string& origin, const std::string& slot);
  // Takes the active slot's present state as the one to return to. Gives the files made since the fork.
  Words seal();
  void activate(const std::string& slot);
  // The command, run where tree() is `slot`, for it alone. No slot may be activated until it has ended.
  Words in_view_of(const std::string& slot, const Words& argv);
  bool holds(const std::string& slot) const { return slots_.contains(slot); }
  void discard(const std::string& slot);

  // For a start that owes nothing to an earlier tuning.
  void forget_profiles() const;

  // Frees the disk of every slot.
  void empty(bool keep_profiles);

  // The files in the active slot that were written since it was sealed.
  Words written_files() const;
  // Undoes all that happened in the active slot since it was sealed.
  void restore();

  // Throws Failure if the disk is full, so that no candidate takes the blame for that.
  void require_space() const;

 private:
  struct Slot {
    std::string origin;
    Snapshot sealed;
  };
  void park();
  fs::path spares(const std::string& slot) const { return folder_ / "spares" / slot; }

  fs::path folder_;
  FileLock busy_;
  std::map<std::string, Slot> slots_;
  std::string active_;
};

// Whether this machine lets Workspace::in_view_of work.
bool can_build_side_by_side();

fs::path default_workspace_base();

// A project's folder below `base`.
fs::path workspace_folder(const fs::path& root, const fs::path& base, const std::string& purpose = "");

// In a workspace. Whoever uses the workspace locks it.
inline constexpr const char* workspace_lock = "autobuild-workspace";

bool is_workspace(const fs::path& folder);

// Gives the bytes freed, or nothing if it is in use.
std::optional<uintmax_t> remove_workspace(const fs::path& folder);

}  // namespace autobuild
