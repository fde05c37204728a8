// Preloaded into one baseline run. See fast_clock.hpp.
// The date is set back, not forward, so that a wait for an absolute time ends early rather than never.

#include "tuner/verification/fast_clock.hpp"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <array>
#include <ctime>

namespace {

constexpr long billion = 1000000000;
std::array<long, 16> origins{};  // of each clock, when the program started

long faster(long ticks) { return static_cast<long>(static_cast<double>(ticks) * autobuild::clock_speed); }

timeval faster(timeval time) {
  const long microseconds = faster(time.tv_sec * 1000000 + time.tv_usec);
  return {microseconds / 1000000, microseconds % 1000000};
}

long true_nanoseconds(clockid_t clock) {
  timespec time{};
  return syscall(SYS_clock_gettime, clock, &time) == 0 ? time.tv_sec * billion + time.tv_nsec : -1;
}

long nanoseconds(clockid_t clock) {
  const long time = true_nanoseconds(clock);
  if (time < 0) return time;
  if (clock < 0 || clock >= static_cast<int>(origins.size()) || clock == CLOCK_PROCESS_CPUTIME_ID ||
      clock == CLOCK_THREAD_CPUTIME_ID) {
    return faster(time);
  }
  if (origins[clock] == 0) origins[clock] = time;
  const bool date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
  return origins[clock] + faster(time - origins[clock]) -
         (date ? autobuild::clock_setback_seconds * billion : 0);
}

}  // namespace

extern "C" {

int clock_gettime(clockid_t clock, timespec* result) noexcept {
  const long time = nanoseconds(clock);
  *result = {time / billion, time % billion};
  return time < 0 ? -1 : 0;
}

int timespec_get(timespec* result, int base) noexcept {
  return clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

// Under another name, because the header promises the compiler that `result` is never null.
int fast_gettimeofday(timeval* result, void* zone) noexcept __asm__("gettimeofday");
int fast_gettimeofday(timeval* result, void* /*zone*/) noexcept {
  const long time = nanoseconds(CLOCK_REALTIME);
  if (result != nullptr) *result = {time / billion, time % billion / 1000};
  return 0;
}

time_t time(time_t* result) noexcept {
  const time_t seconds = nanoseconds(CLOCK_REALTIME) / billion;
  if (result != nullptr) *result = seconds;
  return seconds;
}

clock_t clock() noexcept { return nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / (billion / CLOCKS_PER_SEC); }

clock_t times(tms* result) noexcept {
  syscall(SYS_times, result);
  if (result != nullptr) {
    *result = {faster(result->tms_utime), faster(result->tms_stime), faster(result->tms_cutime),
               faster(result->tms_cstime)};
  }
  return nanoseconds(CLOCK_MONOTONIC) / (billion / sysconf(_SC_CLK_TCK));
}

int getrusage(int who, rusage* usage) noexcept {
  if (syscall(SYS_getrusage, who, usage) != 0) return -1;
  usage->ru_utime = faster(usage->ru_utime);
  usage->ru_stime = faster(usage->ru_stime);
  return 0;
}
}
