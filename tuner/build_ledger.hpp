#pragma once

// A build tool does not know that the flags have changed, and keeps what it built before. So `exec` keeps a
// ledger for each recipe, with the objects and programs that were built by it.

#include <map>
#include <optional>
#include <set>

#include "compilers/wrapper/build_record.hpp"

namespace autobuild {

// While one of these exists, what other recipes built looks older than its sources, so that the build tool
// makes it again. What the command did not make again gets its time back: it may be another build folder's.
class BuildLedger {
 public:
  BuildLedger(fs::path root, const std::string& identity);
  ~BuildLedger();
  BuildLedger(const BuildLedger&) = delete;
  BuildLedger& operator=(const BuildLedger&) = delete;

  // Adds what `steps` made to this recipe's ledger. Then says, with the command that mends it, if what was
  // built another way still lies where the build happened, or if the build did nothing. `shims` are the
  // command's.
  std::optional<std::string> review(const std::vector<BuildStep>& steps, const fs::path& shims);

  // The same for a command that ran without a recipe, where only what other recipes built is out of place.
  std::optional<std::string> review_own_build() const;

 private:
  using Times = std::map<fs::path, long>;  // of modification, in nanoseconds
  void set_time(const fs::path& file, long time);
  void make_outdated(const fs::path& product);
  std::set<fs::path> still_outdated() const;

  fs::path root_;
  std::string identity_;
  Times ours_;
  Times outdated_;
  std::map<fs::path, std::pair<long, long>> changed_;  // each file's own time, and the one that it was given
};

}  // namespace autobuild
