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

  // `tell` is called once if we have to wait, and once more if we give up after `patience`.
  Turns(Seconds patience, std::function<void(const std::string&)> tell);

  // Holds the machine for as long as it lives.
  class Turn {
   public:
    explicit Turn(const FileLock& lock) : lock_(lock) {}
    ~Turn() { lock_.unlock(); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    const FileLock& lock_;
  };

  [[nodiscard]] Turn take(Work work);

 private:
  void wait_for(const FileLock& lock, FileLock::Mode mode);
  Seconds patience_;
  std::function<void(const std::string&)> tell_;
  FileLock queue_;
  FileLock machine_;
  bool has_waited_ = false;
  bool gave_up_ = false;
};

}  // namespace autobuild
