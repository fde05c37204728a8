// Comparison and hashing of flows.
#include <cstdint>

#include "table.h"

bool operator==(const Flow& a, const Flow& b) { return a.source == b.source && a.target == b.target; }

bool is_unset(const Flow& flow) { return flow.source == 0; }

std::uint32_t hash_flow(const Flow& flow) {
  std::uint32_t h = flow.source * 0x9e3779b1u + flow.target;
  return (h ^ h >> 15) * 0x6c8e9cf5u >> 12;
}
