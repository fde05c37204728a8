#pragma once

#include <functional>
#include <memory>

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

  // Leaves the machine to the others for this long.
  void rest(Seconds time);

  // While one command's trials run side by side, its timed runs share the machine as builds do.
  void start_sharing();
  void stop_sharing() { shares_while_timing_ = false; }
  // For a forked process: from now on, it takes its turns by itself, and says nothing of them.
  void branch_off();

 private:
  void wait_for(const FileLock& lock, FileLock::Mode mode);
  Seconds patience_;
  std::function<void(const std::string&)> tell_;
  std::unique_ptr<FileLock> queue_;
  std::unique_ptr<FileLock> machine_;
  bool shares_while_timing_ = false;
  std::optional<Work> held_for_;
  Seconds held_until_{};

  Seconds next_notice_{};  // when to say again that we are waiting
  bool gave_up_ = false;
};

}  // namespace autobuild
