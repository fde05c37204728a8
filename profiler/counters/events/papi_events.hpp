#pragma once

#include "profiler/counters/events/event_set.hpp"

namespace autobuild {

// Throws Failure if PAPI cannot start, or has turned its processor component off.
void start_papi();

std::unique_ptr<EventSet> open_papi_events(pid_t process, const Words& events);

}  // namespace autobuild
