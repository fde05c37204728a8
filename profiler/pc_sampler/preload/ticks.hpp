#pragma once

#include <cstdint>

namespace autobuild {

// From now on, each millisecond of this process's processor time interrupts it and calls `on_tick` with the
// address that it was at. The program's own signal handlers see none of this.
void start_ticks(void (*on_tick)(uint64_t address));

}  // namespace autobuild
