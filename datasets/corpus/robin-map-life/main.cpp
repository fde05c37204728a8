// Plays the game of life on an unbounded board, kept in open-addressed hash tables.
#include <tsl/robin_map.h>

#include <cstdio>
#include <cstdlib>

enum { ROUNDS = 34, ROW = 1 << 16, ALIVE = 16 };

struct Mix {
  size_t operator()(long cell) const { return static_cast<size_t>(cell) * 0x9E3779B97F4A7C15U >> 32; }
};

int main() {
  std::vector<long> living;
  for (int i = 0; i < 200 * 200; i++) {
    if (lrand48() % 3 == 0) living.push_back(i / 200 * ROW + i % 200);
  }
  for (int round = 0; round < ROUNDS; round++) {
    tsl::robin_map<long, int, Mix> counts;
    for (const long cell : living) {
      for (const long step : {-ROW - 1, -ROW, 1 - ROW, -1, 1, ROW - 1, +ROW, ROW + 1}) ++counts[cell + step];
      counts[cell] += ALIVE;
    }
    living.clear();
    for (const auto& [cell, count] : counts) {
      if (count % ALIVE == 3 || count == ALIVE + 2) living.push_back(cell);
    }
  }
  std::printf("%zu alive\n", living.size());
}
