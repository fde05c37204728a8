#include "lock/merge.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "project/project_lock.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

struct Side {
  std::string name;
  fs::path folder;  // The folder that holds this lock's autobuild.profiles/.
  std::vector<LockEntry> entries;
};

struct Change {
  const Side* side;
  LockEntry entry;
  bool contested = false;
};

// The entries that the sides have changed. Each side also holds entries that it did not touch, and those must
// not undo another side's work.
std::map<std::string, Change> changes_to(const std::vector<LockEntry>& base, const std::vector<Side>& sides) {
  std::map<std::string, Change> changes;
  for (const Side& side : sides) {
    for (const LockEntry& entry : side.entries) {
      const auto before = std::ranges::find(base, entry.type, &LockEntry::type);
      if (before != base.end() && Json(*before) == Json(entry)) continue;
      Change& change = changes.emplace(entry.type, Change{&side, entry}).first->second;
      if (Json(change.entry) == Json(entry)) continue;
      if (entry.certain_gain() > change.entry.certain_gain()) change = {&side, entry};
      change.contested = true;
    }
  }
  return changes;
}

// Checks that all PGO data exists, before anything is written.
void require_profiles(const std::map<std::string, Change>& changes) {
  for (const auto& [type, change] : changes) {
    for (const fs::path& folder : profiles_of(change.side->folder, change.entry)) {
      if (!list_folder(folder).empty()) continue;
      throw UsageError(fmt::format("{}: its entry for {} needs {}, which is missing", change.side->name,
                                   printable(type), folder.string()));
    }
  }
}

std::vector<Merged> store(const fs::path& root, std::map<std::string, Change> changes) {
  std::vector<Merged> merged;
  for (auto& [type, change] : changes) {
    write_lock(root, change.entry, profiles_of(change.side->folder, change.entry));
    merged.push_back({type, change.side->name, change.contested});
  }
  return merged;
}

// Git numbers the common ancestor 1, our side 2 and theirs 3.
std::optional<std::string> staged_lock(const fs::path& root, int stage) {
  const Captured shown =
      capture({.argv = {"git", "show", fmt::format(":{}:./{}", stage, lock_file)}, .directory = root});
  return shown.exit.ok() ? std::optional(shown.text) : std::nullopt;
}

std::vector<LockEntry> entries_in(const std::optional<std::string>& text) {
  const TemporaryDirectory folder;
  if (text) write_file(folder.path() / lock_file, *text);
  return read_lock(folder.path());
}

}  // namespace

std::vector<Merged> merge_locks(const fs::path& root, const std::vector<fs::path>& sources) {
  const ProjectLock busy(root);
  std::vector<Side> sides;
  for (const fs::path& source : sources) {
    const fs::path file = fs::is_directory(source) ? source / lock_file : source;
    if (!fs::exists(file)) throw UsageError(file.string() + ": no such file");
    sides.push_back({source, fs::absolute(file).parent_path(), read_lock_file(file)});
  }
  const auto changes = changes_to(read_lock(root), sides);
  require_profiles(changes);
  return store(root, changes);
}

std::vector<Merged> merge_conflict(const fs::path& root) {
  const std::optional<std::string> ours = staged_lock(root, 2);
  const std::optional<std::string> theirs = staged_lock(root, 3);
  if (!ours || !theirs) {
    throw UsageError(
        fmt::format("git has no conflict in {} here; name the locks to merge, as in: autobuild "
                    "merge ../other-checkout",
                    lock_file));
  }
  const std::vector<Side> sides{{"our side", root, entries_in(ours)},
                                {"their side", root, entries_in(theirs)}};
  const auto changes = changes_to(entries_in(staged_lock(root, 1)), sides);
  require_profiles(changes);
  write_atomically(root / lock_file, *ours);
  return store(root, changes);
}

}  // namespace autobuild
