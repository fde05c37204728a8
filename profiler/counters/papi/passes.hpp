#pragma once

#include <vector>

#include "support/text/text.hpp"

namespace autobuild {

// Events that the hardware can count at once. The first is always the instruction count.
struct Pass {
  Words presets;    // The names that the events are reported under.
  Words spellings;  // The names that PAPI is asked for.
};

// The pass that counts instructions alone. Throws Failure, with PAPI's reason, if nothing can.
Pass instruction_pass();

// Every wanted event that this processor has, the most useful in the first pass. Throws as above.
std::vector<Pass> plan_passes();

}  // namespace autobuild
