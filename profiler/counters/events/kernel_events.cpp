#include "profiler/counters/events/kernel_events.hpp"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <list>

#include "support/error.hpp"

namespace autobuild {
namespace {

struct GenericEvent {
  std::string_view name;
  perf_type_id type;
  uint64_t config;
};

constexpr uint64_t loads_of(uint64_t cache, uint64_t result) {
  return cache | (uint64_t{PERF_COUNT_HW_CACHE_OP_READ} << 8U) | (result << 16U);
}

constexpr auto generic_events = std::to_array<GenericEvent>({
    {"perf::INSTRUCTIONS", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"perf::CYCLES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"perf::BRANCHES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"perf::BRANCH-MISSES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"perf::L1-DCACHE-LOADS", PERF_TYPE_HW_CACHE,
     loads_of(PERF_COUNT_HW_CACHE_L1D, PERF_COUNT_HW_CACHE_RESULT_ACCESS)},
    {"perf::L1-DCACHE-LOAD-MISSES", PERF_TYPE_HW_CACHE,
     loads_of(PERF_COUNT_HW_CACHE_L1D, PERF_COUNT_HW_CACHE_RESULT_MISS)},
    {"perf::LLC-LOAD-MISSES", PERF_TYPE_HW_CACHE,
     loads_of(PERF_COUNT_HW_CACHE_LL, PERF_COUNT_HW_CACHE_RESULT_MISS)},
    {"perf::DTLB-LOAD-MISSES", PERF_TYPE_HW_CACHE,
     loads_of(PERF_COUNT_HW_CACHE_DTLB, PERF_COUNT_HW_CACHE_RESULT_MISS)},
});

// The kernel's errors tell a missing counter from a forbidden one.
const char* meaning_of(int error) {
  return error == EACCES || error == EPERM ? "counters are forbidden here; kernel.perf_event_paranoid must "
                                             "be 2 or less, and a container must "
                                             "allow perf_event_open"
                                           : "the kernel offers no hardware counters; a virtual machine "
                                             "needs its host to pass them through";
}

class Counter {
 public:
  struct Reading {
    uint64_t count;
    uint64_t nanoseconds;  // For how long it was counting.
  };

  // A counter with a `leader` counts only while that one does.
  Counter(const GenericEvent& event, pid_t process, const Counter* leader) {
    perf_event_attr request{.type = event.type, .size = sizeof request, .config = event.config};
    request.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
    request.disabled = leader == nullptr ? 1 : 0;
    request.inherit = 1;
    request.exclude_kernel = 1;
    request.exclude_hv = 1;
    descriptor_ =
        static_cast<int>(syscall(SYS_perf_event_open, &request, process, -1,
                                 leader == nullptr ? -1 : leader->descriptor_, PERF_FLAG_FD_CLOEXEC));
    if (descriptor_ < 0) throw Failure(meaning_of(errno));
  }
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  ~Counter() { close(descriptor_); }

  void start() const { ioctl(descriptor_, PERF_EVENT_IOC_ENABLE, 0); }
  Reading reading() const {
    Reading reading{};
    if (read(descriptor_, &reading, sizeof reading) != sizeof reading)
      throw Failure("cannot read the kernel's counts");
    return reading;
  }

 private:
  int descriptor_;
};

class KernelEvents : public EventSet {
 public:
  KernelEvents(pid_t process, const Words& names)
      : clock_({"", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK}, process, nullptr) {
    for (const std::string& name : names) {
      const auto* event = std::ranges::find(generic_events, name, &GenericEvent::name);
      if (event == generic_events.end()) throw Failure("the kernel has no generic event " + name);
      counters_.emplace_back(*event, process, counters_.empty() ? nullptr : &counters_.front());
    }
    clock_.start();
    counters_.front().start();
  }

  std::vector<long long> stop() const override {
    const auto whole_time = static_cast<double>(clock_.reading().nanoseconds);
    std::vector<long long> counts;
    for (const Counter& counter : counters_) {
      const auto [count, counted_time] = counter.reading();
      const double scale = counted_time == 0 ? 0 : whole_time / static_cast<double>(counted_time);
      counts.push_back(std::llround(static_cast<double>(count) * scale));
    }
    return counts;
  }

 private:
  // It gives the whole time. A counter's own enabled time leaves out the children that it never counted in.
  Counter clock_;
  std::list<Counter> counters_;
};

}  // namespace

std::unique_ptr<EventSet> open_kernel_events(pid_t process, const Words& events) {
  return std::make_unique<KernelEvents>(process, events);
}

}  // namespace autobuild
