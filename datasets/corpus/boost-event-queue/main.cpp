// Simulates timers that fire and are set again, in a Fibonacci heap.
#include <boost/heap/fibonacci_heap.hpp>
#include <cstdio>
#include <cstdlib>

enum { ROUNDS = 200000, TIMERS = 5000 };

int main() {
  boost::heap::fibonacci_heap<long, boost::heap::compare<std::greater<>>> timers;
  for (int i = 0; i < TIMERS; i++) timers.push(lrand48() % 100000);
  long clock = 0;
  for (int round = 0; round < ROUNDS; round++) {
    clock = timers.top();
    timers.pop();
    timers.push(clock + lrand48() % 100000);
  }
  std::printf("%ld\n", clock);
}
