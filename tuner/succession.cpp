#include "tuner/succession.hpp"

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "tuner/measurement/upkeep.hpp"

namespace autobuild {
namespace {

Json question_of(Settings settings) {
  settings.budget = Seconds(1);
  settings.origin = {};
  return settings;
}

// The counts of a threaded program differ from run to run, so a profile of the same code is as good as new.
bool has_fresh_profile(const LockEntry& old, const Findings& findings) {
  return old.winner->profile.empty() || old.winner->profiled == findings.entry.winner->profiled ||
         old.winner->profile == profile_name(old.type, findings.profiles);
}

bool is_same_build(const Winner& a, const Winner& b) {
  return a.configuration == b.configuration && a.compiler_version == b.compiler_version &&
         a.flags == b.flags && a.values == b.values && a.conventions == b.conventions;
}

}  // namespace

bool is_comparable(const LockEntry& old, const LockEntry& fresh) {
  if (old.winner && !old.winner->keeps_semantics) return false;
  return old.verified == fresh.verified && question_of(old.settings) == question_of(fresh.settings);
}

bool still_stands(const fs::path& root, const LockEntry& old, const Findings& findings) {
  const LockEntry& fresh = findings.entry;
  if (!is_comparable(old, fresh)) return false;
  if (!old.winner) return !fresh.winner;
  for (const fs::path& folder : profiles_of(root, old)) {
    if (list_folder(folder).empty()) return false;
  }
  if (fresh.winner) return is_same_build(*old.winner, *fresh.winner) && has_fresh_profile(old, findings);
  if (findings.holder == nullptr) return true;
  // A trial that needed contraction off is no longer what the lock holds.
  if (findings.holder->status != TrialStatus::ok ||
      findings.holder->configuration != old.winner->configuration)
    return false;
  return findings.verdict.finalist != findings.holder->number ||
         !gain_is_gone(findings.verdict.confirmation, old.speedup);
}

}  // namespace autobuild
