#pragma once

// The builds that `run` keeps, each in a workspace of its own.

#include "support/file_lock.hpp"
#include "tuner/prepare.hpp"

namespace autobuild {

// While it lasts, nothing removes the build or makes it again.
class KeptBuild {
 public:
  // Builds the variant if there is no such build, if a source has changed since, or if asked to.
  // Throws Failure if that fails.
  KeptBuild(const ProjectOptions& project, const Values& variant, bool rebuild,
            const std::function<void(const std::string&)>& tell);

  // Whether the variant has been built on this machine, however long ago.
  static bool exists(const ProjectOptions& project, const Values& variant);

  // The same command for the project's folder, with the paths of what was built leading here. Nothing if it
  // names none of them, or finds them in a way that only holds in tree().
  std::optional<std::string> from_the_project(const Settings& resolved) const;
  const fs::path& tree() const { return tree_; }

  bool is_new() const { return is_new_; }

  // For a run in tree(): brings over the files that are new in the project, or newer.
  void refresh_copy(const ProjectOptions& project) const;
  // After a run. A file that the build names may be the program's output, which is no reason to build again.
  void forget_outputs(const fs::path& root) const;

 private:
  bool is_fresh(const fs::path& root);
  void build(ProjectOptions project, const Values& variant) const;

  std::string purpose_;
  fs::path folder_;
  fs::path tree_;
  std::optional<FileLock> use_;
  Words products_;
  Words ingredients_;  // each with its stamp after it
  bool is_new_ = false;
};

}  // namespace autobuild
