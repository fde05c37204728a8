// Matches a stream of limit orders and cancellations in a price-time order book.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <list>
#include <map>

constexpr int kOrders = 1200000;

static std::uint32_t next_random() {
  static std::uint32_t state = 84290185u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

struct Order {
  int id, quantity;
};

// Bids are stored under the negated price, so the best level of either side comes first.
using Side = std::map<int, std::list<Order>>;
static long trades, turnover, cancelled, makers;

static void submit(Side& own, Side& other, int key, Order order) {
  while (order.quantity > 0 && !other.empty() && other.begin()->first <= -key) {
    auto level = other.begin();
    Order& resting = level->second.front();
    int filled = std::min(order.quantity, resting.quantity);
    order.quantity -= filled;
    resting.quantity -= filled;
    trades++;
    makers += resting.id;
    turnover += static_cast<long>(filled) * std::max(level->first, -level->first);
    if (resting.quantity == 0) level->second.pop_front();
    if (level->second.empty()) other.erase(level);
  }
  if (order.quantity > 0) own[key].push_back(order);
}

static void cancel(Side& side, int key) {
  auto level = side.lower_bound(key);
  if (level == side.end()) return;
  cancelled += level->second.back().quantity;
  level->second.pop_back();
  if (level->second.empty()) side.erase(level);
}

int main() {
  Side sides[2];
  int middle = 100000;
  for (int id = 0; id < kOrders; id++) {
    if (id % 64 == 0) middle += rnd(5) - 2;
    int selling = rnd(2), key = (selling ? middle : -middle) + rnd(40) - 8;
    if (rnd(10) < 3) {
      cancel(sides[selling], key);
    } else {
      submit(sides[selling], sides[1 - selling], key, {id, 1 + rnd(100)});
    }
  }
  std::printf("trades %ld turnover %ld\ncancelled %ld makers %ld\n", trades, turnover, cancelled, makers);
}
