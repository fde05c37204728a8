#pragma once

// What `exec`, `export` and `check` share: the steps from a lock file to a recipe for the wrapper.

#include <functional>

#include "compilers/toolchains/installed_toolchains.hpp"
#include "lock/lock.hpp"

namespace autobuild {

using Notify = std::function<void(const std::string&)>;

// The nearest folder, at or above the current one, that has this file.
std::optional<fs::path> nearest_folder_with(const std::string& name);

// The nearest folder that has a lock. Throws UsageError if there is none.
fs::path find_lock();

// The type that --processor names among the entries, or this processor's if it is empty.
std::string wanted_type(const std::vector<LockEntry>& entries, const std::string& processor);

// "the lock has no entry for this processor type, X (it has Y, Z)"
std::string no_entry_for(const std::string& type, const std::vector<LockEntry>& entries);

// Finds the winner's toolchain, and warns if its version differs from the lock's. Throws UsageError if it is
// not installed.
Toolchain find_toolchain(const Winner& winner, const std::vector<Toolchain>& installed, const Notify& warn);

// Points the recipe at the winner's second toolchain, if it has one. It warns and throws in the same way.
void find_second_toolchain(Recipe& recipe, const Winner& winner, const std::vector<Toolchain>& installed,
                           const Notify& warn);

// The recipe for an entry that has a winner, without the paths of the compilers. Throws UsageError if PGO
// data is missing.
Recipe recipe_of(const LockEntry& entry, const fs::path& root);

}  // namespace autobuild
