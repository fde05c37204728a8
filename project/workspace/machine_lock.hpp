#pragma once

#include <functional>

#include "support/files/file_lock.hpp"
#include "support/time.hpp"

namespace autobuild {

// Keeps autobuild commands on one machine out of each other's timings: a timed run has the machine to
// itself, and builds share it with other builds only.
class MachineLock {
 public:
  enum class Work { building, timing };

  // `tell` is called when we have to wait, and when we stop waiting after `patience`.
  MachineLock(Seconds patience, std::function<void(const std::string&)> tell);

  // Waits until the machine is free for this kind of work, and takes it. We keep it until a later call, and
  // at least for as long as we had to wait. Otherwise each of our short runs would wait for one of another
  // command's long builds.
  void take(Work work);

 private:
  void wait_for(const FileLock& lock, FileLock::Mode mode);
  Seconds patience_;
  std::function<void(const std::string&)> tell_;
  FileLock queue_;
  FileLock machine_;
  std::optional<Work> held_for_;
  Seconds held_until_{};

  Seconds next_notice_{};  // when to say again that we are waiting
  bool gave_up_ = false;
};

}  // namespace autobuild
