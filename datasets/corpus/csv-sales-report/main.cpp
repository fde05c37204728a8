// Writes sales records as CSV, reads them back and totals the revenue per region.
#include <cstdint>
#include <cstdio>
#include <string>

#include "reader.h"

constexpr int kRows = 110000;
static const char* const kRegions[] = {"north", "south", "east", "west"};
static const char* const kProducts[] = {"bolt", "\"washer, zinc plated\"", "hinge", "\"bracket, left\"",
                                        "refund"};

static std::uint32_t next_random() {
  static std::uint64_t state = 3944035180u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

static std::string make_table() {
  std::string text;
  for (int row = 0; row < kRows; row++) {
    text += kRegions[rnd(4)];
    text += ',';
    text += kProducts[rnd(5)];
    text += ',' + std::to_string(rnd(500));
    text += '.' + std::to_string(10 + rnd(90)) + '\n';
  }
  return text;
}

int main() {
  Reader reader(make_table());
  long revenue[4] = {};
  while (!reader.done()) {
    std::string region = reader.field();
    std::string product = reader.field();
    long cents = to_cents(reader.field());
    for (int r = 0; r < 4; r++) {
      if (region == kRegions[r]) revenue[r] += product == "refund" ? -cents : cents;
    }
  }
  for (int r = 0; r < 4; r++) std::printf("%s %ld\n", kRegions[r], revenue[r]);
}
