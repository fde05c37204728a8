// Preloaded, this lets the real libpapi run where there are no counters: every hardware event becomes the
// kernel's task clock, so it reads the nanoseconds that were really spent. Such counts are for tests only.
//
// FAKE_COUNTERS_SLOTS  how many events fit at once (default: any number)
// FAKE_COUNTERS_CORE   counts only on this core, which must not be 0, as on a hybrid processor
// FAKE_COUNTERS_ERRNO  makes every hardware request fail with this number

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>

namespace {

long setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

// PAPI opens a group's members one after another, straight after its leader.
long refusal(bool is_leader) {
  static long members = 0;
  members = is_leader ? 1 : members + 1;
  const long slots = setting("FAKE_COUNTERS_SLOTS");
  return slots > 0 && members > slots ? EINVAL : setting("FAKE_COUNTERS_ERRNO");
}

}  // namespace

extern "C" long syscall(long number, ...) {
  static const auto real = reinterpret_cast<long (*)(long, ...)>(dlsym(RTLD_NEXT, "syscall"));
  va_list list;
  va_start(list, number);
  void* first = va_arg(list, void*);
  std::array<long, 5> rest{};
  for (long& argument : rest) argument = va_arg(list, long);
  va_end(list);

  perf_event_attr clock{};
  if (number == SYS_perf_event_open && static_cast<perf_event_attr*>(first)->type != PERF_TYPE_SOFTWARE) {
    if (const long error = refusal(static_cast<int>(rest[2]) == -1); error != 0) {
      errno = static_cast<int>(error);
      return -1;
    }
    clock = *static_cast<perf_event_attr*>(first);
    clock.type = PERF_TYPE_SOFTWARE;
    clock.config = PERF_COUNT_SW_TASK_CLOCK;
    clock.config1 = 0;
    first = &clock;
    if (const long core = setting("FAKE_COUNTERS_CORE"); core > 0) rest[1] = core;
  }
  return real(number, first, rest[0], rest[1], rest[2], rest[3], rest[4]);
}
