// Counts overlapping bookings in a map of intervals that split and join.
#include <boost/icl/interval_map.hpp>
#include <cstdio>

enum { ROUNDS = 19, BOOKINGS = 4000 };

int main() {
  size_t pieces = 0;
  for (int round = 0; round < ROUNDS; round++) {
    boost::icl::interval_map<int, int> load;
    for (int booking = 0; booking < BOOKINGS; booking++) {
      const int r = static_cast<int>(lrand48()), start = r % 50000;
      load.add({boost::icl::interval<int>::right_open(start, start + 1 + r / 50000 % 200), 1});
    }
    pieces += load.iterative_size();
  }
  std::printf("%zu pieces\n", pieces);
}
