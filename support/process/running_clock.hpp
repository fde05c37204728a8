#pragma once

// A clock that stands still while autobuild has the process paused. Autobuild keeps the total of the pauses
// in a file, which each process that measures a time maps into its memory. It uses no other libraries.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

namespace autobuild {

// The name of that file in the folder of a run.
inline constexpr const char* pause_file = "paused";

// It asks the kernel, since an experiment replaces the C library's clocks.
inline double read_clock(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

class RunningClock {
 public:
  // The file holds the seconds as one `double`. Without a file, the process is never paused.
  explicit RunningClock(const char* path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    void* const memory = mmap(nullptr, sizeof(double), PROT_READ, MAP_SHARED, file, 0);
    if (memory != MAP_FAILED) paused_ = static_cast<const std::atomic<double>*>(memory);
    close(file);
  }

  double seconds() const {
    // A pause may fall between the two readings.
    for (;;) {
      const double before = paused();
      const double time = read_clock(CLOCK_MONOTONIC);
      if (paused() == before) return time - before;
    }
  }

 private:
  double paused() const { return paused_ != nullptr ? paused_->load() : 0; }

  const std::atomic<double>* paused_ = nullptr;
};

}  // namespace autobuild
