#pragma once

// Decides whether a tuning replaces the lock's entry. A job that tunes every night should leave no diff
// unless it has found something better.

#include "tuner/tune_result.hpp"

namespace autobuild {

// Whether the two entries were tuned under the same settings, apart from the budget.
bool is_comparable(const LockEntry& old, const LockEntry& fresh);

// What a tuning found, as far as it bears on the old entry.
struct Findings {
  const LockEntry& entry;
  std::vector<fs::path> profiles;  // The folders of PGO data that its winner was built with.
  const Verdict& verdict;
  const Trial* locked_trial = nullptr;  // the old winner's trial, if there was time for it
};

// Whether the entry of the lock in `root` should stay as it is.
bool still_stands(const fs::path& root, const LockEntry& old, const Findings& findings);

// Completes the result's entry with the confirmed winner, if any, and writes it to the lock in `root` unless
// the old entry still stands.
void update_lock(const PreparedProject& project, const fs::path& root, const SearchSpace& search_space,
                 const LocalExecutor& executor, TuneResult& result);

}  // namespace autobuild
