#pragma once

#include "profiler/counters/events/event_set.hpp"

namespace autobuild {

// Events that the hardware can count at once. The first is always the instruction count.
struct Pass {
  OpenEvents open;
  Words presets;    // The names that the events are reported under.
  Words spellings;  // The names that they are opened by.
};

// The pass that counts instructions alone, with PAPI or else with the kernel's generic events. It may move
// the caller to a core that has counters. Throws Failure, with the reason, if nothing can count.
Pass instruction_pass();

// Every wanted event that this processor has, the most useful in the first pass. Throws as above.
std::vector<Pass> plan_passes();

}  // namespace autobuild
