#pragma once

#include <functional>

#include "support/file_lock.hpp"
#include "support/time.hpp"

namespace autobuild {

// Keeps autobuild commands on one machine out of each other's timings: a timed run has the machine to
// itself, and builds share it with other builds only.
class Turns {
 public:
  enum class Work { building, timing };

  // `tell` hears when we have to wait, and if we give up after `patience`.
  Turns(Seconds patience, std::function<void(const std::string&)> tell);

  // Returns when the machine is ours for this kind of work. It stays ours until a later call, and then for as
  // long as we last waited, or else each short run would wait for one of the other's long builds.
  void take(Work work);

 private:
  void wait_for(const FileLock& lock, FileLock::Mode mode);
  Seconds patience_;
  std::function<void(const std::string&)> tell_;
  FileLock queue_;
  FileLock machine_;
  std::optional<Work> held_for_;
  Seconds held_until_{};

  Seconds next_word_{};  // when to say again that we are waiting
  bool gave_up_ = false;
};

}  // namespace autobuild
