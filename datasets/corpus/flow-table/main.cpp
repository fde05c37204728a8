// Accounts a stream of packets to their flows in a hash table and counts those over quota.
#include <cstdint>
#include <cstdio>

#include "table.h"

constexpr int kPackets = 6400000;
static FlowTable table;

static std::uint32_t next_random() {
  static std::uint64_t state = 773414128u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

int main() {
  long throttled = 0;
  for (int packet = 0; packet < kPackets; packet++) {
    Flow flow;
    flow.source = 0x0a000001 + rnd(128);
    flow.target = 0x0a010001 + rnd(32);
    long& used = table[flow];
    used += 64 + rnd(1024);
    if (used > 100000) {
      used /= 2;
      throttled++;
    }
  }
  std::printf("throttled %ld\nprobes %ld\n", throttled, table.probes);
}
