#pragma once

// The builds that `run` keeps, each in a workspace of its own.

#include "lock/locked_builds.hpp"
#include "measure/prepare.hpp"
#include "support/files/file_lock.hpp"

namespace autobuild {

// While a KeptBuild exists, no other command removes or rebuilds its files.
class KeptBuild {
 public:
  // Builds the variant if there is no such build, if a source or its entry in the lock has changed since, or
  // if asked to. Without a `lock`, it gets the project's own flags. Throws Failure if it cannot be built.
  KeptBuild(const ProjectOptions& project, const Values& variant, LockedBuilds* lock, bool rebuild,
            const Notify& tell);

  // Whether the variant has been built on this machine, however long ago.
  static bool exists(const ProjectOptions& project, const Values& variant, const LockedBuilds* lock);

  // Rewrites the run command so that it can run in the project's folder, with the paths of the built files
  // pointing into this build. Returns nothing if the command names none of them, or finds them in a way that
  // works only inside tree().
  std::optional<std::string> from_the_project(const Settings& resolved) const;
  const fs::path& tree() const { return tree_; }

  bool is_new() const { return is_new_; }

  // Before a run in tree(), copies the files that are new or newer in the project.
  void refresh_copy(const ProjectOptions& project) const;
  // After a run, stops watching the files that the run changed. A file that the build names may be the
  // program's output, and its change is no reason to build again.
  void forget_outputs(const fs::path& root) const;

 private:
  bool is_fresh(const ProjectOptions& project);
  void build(ProjectOptions project, const Values& variant, LockedBuilds* lock, const Notify& tell) const;
  void write_contents(const Words& products, const Words& ingredients) const;

  std::string purpose_;
  std::string winner_;  // A hash of the lock's winner that it is built with.
  fs::path folder_;
  fs::path tree_;
  std::optional<FileLock> use_;
  Words products_;
  Words ingredients_;  // The files that the build depends on, each followed by its size and time.
  bool is_new_ = false;
};

}  // namespace autobuild
