#pragma once

#include "profiler/hardware/machine.hpp"

namespace autobuild {

// With round figures: one cache of 1 MiB, and memory.
inline Machine plain_machine() {
  return {
      .processor = {.vendor = "plain", .l2_bytes = 1 << 20},
      .threads = 8,
      .memory_bytes = 0x1p34,
      .levels = {{"L2", 0x1p19, 1, 0.5, 64}},
      .curve = {{"", 0x1p13, 1, 0.5, 64}, {"", 0x1p20, 1, 0.5, 64}, {"", 0x1p21, 101, 10.5, 8}},
      .all_threads_gbs = 16,
      .operation_ns = 0.5,
      .atomic_ns = 5,
      .contended_atomic_ns = 50,
      .barrier_ns = 600,
      .misprediction_ns = 5,
      .page_fault_ns = 1000,
      .disk = {.cold_gbs = 0.5, .cached_gbs = 5, .seek_ns = 1e5, .write_gbs = 0.25, .cached_write_gbs = 2}};
}

}  // namespace autobuild
