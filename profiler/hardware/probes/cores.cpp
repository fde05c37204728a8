#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "profiler/hardware/probes/probes.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

constexpr int steps = 1 << 16;

void mixed_operations() {
  uint64_t a = 1;
  uint64_t b = 2;
  double x = 1;
  double y = 2;
  for (int step = 0; step < steps; ++step) {
    a = a * 3 + step;
    b = (b >> 3U) ^ a;
    x = x * 0.5 + 1;
    y += x;
    keep(a);
    keep(b);
  }
  keep(y);
}

// On random choices half of the branches are mispredicted, and on sorted ones none.
double misprediction_ns(Seconds time) {
  std::vector<uint8_t> choices(16 * steps);
  std::ranges::generate(choices, [random = std::mt19937(1)]() mutable { return random() % 2; });
  const auto follow = [&] {
    uint64_t taken = 0;
    for (const uint8_t choice : choices) {
      if (choice != 0) keep(++taken);
    }
  };
  const double at_random = nanoseconds_each(time / 2, 16 * steps, follow);
  std::ranges::sort(choices);
  return std::max(2 * (at_random - nanoseconds_each(time / 2, 16 * steps, follow)), 0.1);
}

double atomic_ns(Seconds time, size_t threads) {
  alignas(64) std::atomic<uint64_t> counter = 0;
  return nanoseconds_each(time, 4 * steps, [&] {
    on_threads(threads, [&](size_t) {
      for (int step = 0; step < 4 * steps; ++step) ++counter;
    });
  });
}

// This barrier spins, as OpenMP's do, but soon yields to a thread that has no core.
double barrier_ns(Seconds time, size_t threads) {
  constexpr uint64_t rounds = 2000;
  return nanoseconds_each(time, rounds, [&] {
    alignas(64) std::atomic<uint64_t> arrivals = 0;
    on_threads(threads, [&](size_t) {
      for (uint64_t round = 1; round <= rounds; ++round) {
        ++arrivals;
        for (int spins = 0; arrivals < round * threads; ++spins) {
          if (spins > 2000) std::this_thread::yield();
        }
      }
    });
  });
}

}  // namespace

double nanoseconds_each(Seconds time, double units, const std::function<void()>& work) {
  Vector times;
  for (const Seconds end = now() + time; times.size() < 3 || now() < end;) {
    const Seconds start = now();
    work();
    times.push_back((now() - start).count());
  }
  return 1e9 * median(times) / units;
}

void on_threads(size_t count, const std::function<void(size_t)>& work) {
  std::vector<std::jthread> others;
  for (size_t index = 1; index < count; ++index) others.emplace_back(work, index);
  work(0);
}

void probe_cores(Machine& machine, Seconds time) {
  const auto threads = static_cast<size_t>(machine.threads);
  machine.operation_ns = nanoseconds_each(time / 5, 8 * steps, mixed_operations);
  machine.misprediction_ns = misprediction_ns(time / 5);
  machine.atomic_ns = atomic_ns(time / 5, 1);
  machine.contended_atomic_ns = atomic_ns(time / 5, std::min<size_t>(threads, 16));
  machine.barrier_ns = barrier_ns(time / 5, threads);
}

}  // namespace autobuild
