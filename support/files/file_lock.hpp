#pragma once

#include "support/files/paths.hpp"

namespace autobuild {

// An advisory lock that the kernel drops when its holder dies, so none is ever stale.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  // Opens the file, creating it if need be. Does not lock.
  // A file that `is_for_all` can be opened by every user, whatever the umask.
  explicit FileLock(const fs::path& file, bool is_for_all = false);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  bool try_lock(Mode mode = Mode::exclusive) const;
  void unlock() const;

 private:
  int descriptor_;
};

}  // namespace autobuild
