#pragma once

// A build tool does not know that the flags have changed, and keeps what it built before. So `exec` keeps a
// ledger for each recipe, which lists the objects and programs that the recipe built.

#include <map>
#include <optional>
#include <set>

#include "compilers/wrapper/build_record.hpp"

namespace autobuild {

// While a BuildLedger exists, the files that other recipes built are given an old modification time, so that
// the build tool rebuilds them. A file that was not rebuilt gets its real time back afterwards, because it
// may belong to another build folder.
class BuildLedger {
 public:
  BuildLedger(fs::path root, const std::string& identity);
  ~BuildLedger();
  BuildLedger(const BuildLedger&) = delete;
  BuildLedger& operator=(const BuildLedger&) = delete;

  // Adds the outputs of `steps` to this recipe's ledger. Returns a warning, with the command that mends the
  // problem, if the build folder still holds files that were built another way or if the build did nothing.
  // `shims` is the shim folder that the command ran with.
  std::optional<std::string> review(const std::vector<BuildStep>& steps, const fs::path& shims);

  // The same warning for a command that ran without a recipe. Only files that a recipe built are stale then.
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
