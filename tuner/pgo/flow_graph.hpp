#pragma once

// GCC optimises for size whatever a profile says has never run, and another input may spend all its time
// there. Its own -fprofile-partial-training protects only whole functions. So before a profile is used, each
// branch that never ran is given a small count, and each loop that never ran a usual number of iterations.
//
// Counts must still add up: what enters a block leaves it. So flow is only ever added along a cycle, where
// the function's exit counts as leading back to its entry.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace autobuild {

struct FlowArc {
  uint32_t from = 0;
  uint32_t to = 0;
  // Whether the PGO data has a counter for this arc. The other counts follow from those.
  bool counted = false;
  bool abnormal = false;  // it stands for a call that does not return
  int64_t count = 0;
};

// A function's basic blocks. Block 0 is its entry, and block 1 its exit.
struct FlowGraph {
  uint32_t blocks = 0;
  std::vector<FlowArc> arcs;
};

// Works out the counts of the arcs that have no counter. False if the graph does not allow that.
bool derive_counts(FlowGraph& graph);

// How many of the blocks ran, apart from the entry and the exit.
size_t blocks_reached(const FlowGraph& graph);

// The counts must be complete, and large enough for a small share of any to be a whole number.
void add_flow_to_unreached(FlowGraph& graph);

}  // namespace autobuild
