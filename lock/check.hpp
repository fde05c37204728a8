#pragma once

#include "lock/lock.hpp"
#include "measure/prepare.hpp"
#include "measure/verify/reference.hpp"

namespace autobuild {

struct CheckOptions {
  ProjectOptions project;         // its settings are only compared with the lock's
  std::optional<Seconds> budget;  // If absent, the budget that the lock records is used.
  uint64_t seed = 1;
};

struct CheckResult {
  enum class Outcome { holds, unproven, no_gain, no_entry, build_failed, wrong_output, gone };

  Outcome outcome = Outcome::no_entry;
  std::string type;
  std::optional<LockEntry> entry;
  std::string reason;  // Why the build failed or the output was wrong.
  std::optional<Confirmation> timing;
  Coverage coverage;
  Words warnings;
  Seconds elapsed{};

  bool failed() const { return outcome >= Outcome::build_failed; }
};

// Builds the lock's winner for this processor type as `exec` would, verifies it against a fresh build of the
// project's own, and times the two. It leaves the lock as it is.
CheckResult check(const CheckOptions& options, Observer& observer);

}  // namespace autobuild
