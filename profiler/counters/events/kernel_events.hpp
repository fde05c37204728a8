#pragma once

// Reads the kernel's generic events without PAPI, which turns them off on a processor that it does not know.

#include "profiler/counters/events/event_set.hpp"

namespace autobuild {

// It knows only the names that begin with "perf::". A hybrid processor counts on one kind of core, so the
// counts are scaled from the time that was counted to the whole time.
std::unique_ptr<EventSet> open_kernel_events(pid_t process, const Words& events);

}  // namespace autobuild
