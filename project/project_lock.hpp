#pragma once

#include "support/files/file_lock.hpp"

namespace autobuild {

// Keeps two commands from changing one project's lock, plan or journal at the same time.
class ProjectLock {
 public:
  // Throws Busy if another command holds the project.
  explicit ProjectLock(const fs::path& root);

 private:
  FileLock file_;
};

}  // namespace autobuild
