#pragma once

#include <list>

#include "lock/locked.hpp"
#include "project/build/builder.hpp"

namespace autobuild {

// How the lock says to build each variant on one processor type, for `plan`, `run` and `predict`. A variant
// takes the entry that was tuned for the most of its values, and else the type's own entry.
class LockedBuilds {
 public:
  // Throws UsageError for a lock that cannot be read.
  LockedBuilds(const fs::path& root, const std::string& type);

  // Null if there is no such entry, or its winner is not for the variant's platform.
  const LockEntry* entry_for(const Settings& settings, const Values& variant) const;
  // The variant, with the winner's options for java or nvcc.
  Values values_for(const Settings& settings, const Values& variant) const;

  // Returns nothing if the variant is to be built as the project would. If that is because this machine lacks
  // something, the user is told. The order is valid for as long as this object is.
  std::optional<BuildOrder> order_for(const Settings& settings, const Values& variant, BuildOrder own,
                                      const Builder& builder, const Notify& tell);

  // Makes that build, or the `own` one if there is none or it fails.
  BuildResult build(const Settings& settings, const Values& variant, const BuildOrder& own, Builder& builder,
                    const Notify& tell);

 private:
  BuildOrder apply(const LockEntry& entry, BuildOrder order, const Builder& builder, const Notify& tell);

  fs::path root_;
  std::vector<LockEntry> entries_;
  std::vector<Toolchain> installed_;
  std::list<Toolchain> toolchains_;
};

}  // namespace autobuild
