#pragma once

// Finds the loops of a function from its control flow. A backward jump alone shows no loop, since compilers
// put rare paths after the function's end and jump back from there.

#include "features/disassembly.hpp"

namespace autobuild {

struct MachineLoop {
  int depth = 1;       // It is 1 for a loop that lies in no other.
  Words instructions;  // In the order of their addresses.
};

struct LoopNests {
  std::map<uint64_t, int> depths;  // In how many loops each instruction or call lies.
  std::vector<MachineLoop> innermost;
};

// The listing must hold one function. Code that cannot be reached, such as padding, is left out.
LoopNests find_loop_nests(const Listing& listing);

}  // namespace autobuild
