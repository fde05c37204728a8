#include "support/files/file_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "support/error.hpp"

namespace autobuild {

FileLock::FileLock(const fs::path& file, bool is_for_all) {
  fs::create_directories(file.parent_path());
  // NFS needs write access for an exclusive lock. On a local disk, read access to another user's file is
  // enough.
  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor_ < 0 && errno == EACCES) descriptor_ = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
  if (descriptor_ < 0) throw Failure(fmt::format("cannot open {}: {}", file.string(), std::strerror(errno)));
  if (is_for_all) fchmod(descriptor_, 0666);
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::try_lock(Mode mode) const {
  // Some cluster file systems have no locks at all. That is no reason to refuse to work on them.
  return flock(descriptor_, (mode == Mode::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 ||
         errno != EWOULDBLOCK;
}

void FileLock::unlock() const { flock(descriptor_, LOCK_UN); }

}  // namespace autobuild
