#pragma once

// When a tuning may replace the lock's entry. A job that tunes every night should leave no diff unless it
// has something to show.

#include "tuner/contest.hpp"
#include "tuner/lock.hpp"

namespace autobuild {

// Whether the entry answers the question that a tuning with these settings asks. The budget may differ.
bool is_comparable(const LockEntry& old, const LockEntry& fresh);

// What a tuning found, as far as it bears on the old entry.
struct Findings {
  const LockEntry& entry;
  std::vector<fs::path> profiles;  // that its winner was built with
  const Verdict& verdict;
  const Trial* holder = nullptr;  // the old winner's trial, if there was time for it
};

// Whether the entry of the lock in `root` should stay as it is.
bool still_stands(const fs::path& root, const LockEntry& old, const Findings& findings);

}  // namespace autobuild
