#include "table.h"

long& FlowTable::operator[](const Flow& flow) {
  for (unsigned slot = hash_flow(flow) % kSlots;; slot = (slot + 1) % kSlots) {
    probes++;
    if (is_unset(flows[slot])) flows[slot] = flow;
    if (flows[slot] == flow) return bytes[slot];
  }
}
