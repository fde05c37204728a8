// An open-addressing table of byte counts per network flow.
#pragma once

#include <cstdint>

struct Flow {
  std::uint32_t source = 0, target = 0;
};

bool operator==(const Flow& a, const Flow& b);
std::uint32_t hash_flow(const Flow& flow);
bool is_unset(const Flow& flow);

struct FlowTable {
  static constexpr unsigned kSlots = 1 << 14;
  Flow flows[kSlots];
  long bytes[kSlots] = {};
  long probes = 0;
  // The caller keeps the number of distinct flows below kSlots.
  long& operator[](const Flow& flow);
};
