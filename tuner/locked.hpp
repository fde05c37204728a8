#pragma once

// What `exec`, `export` and `check` share: from the lock to a recipe.

#include <functional>

#include "compilers/installed_toolchains.hpp"
#include "tuner/lock.hpp"

namespace autobuild {

using Tell = std::function<void(const std::string&)>;

// The nearest folder, at or above the current one, that has a lock. Throws UsageError if there is none.
fs::path find_lock();

// The type that --processor names among the entries, or this processor's if it is empty.
std::string wanted_type(const std::vector<LockEntry>& entries, const std::string& processor);

// "the lock has no entry for this processor type, X (it has Y, Z)"
std::string no_entry_for(const std::string& type, const std::vector<LockEntry>& entries);

// Warns of another version than the lock's. Throws UsageError if the toolchain is not installed.
Toolchain find_toolchain(const Winner& winner, const std::vector<Toolchain>& installed, const Tell& warn);

// Of an entry with a winner, and with no compilers yet. Throws UsageError if a profile is missing.
Recipe recipe_of(const LockEntry& entry, const fs::path& root);

}  // namespace autobuild
