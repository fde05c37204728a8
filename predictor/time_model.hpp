#pragma once

// Predicts the time of a large run from a few small ones.
//
// The kernel's work is priced from the machine's measured figures. The rest of each run's time is fitted as a
// fixed time, plus a time for each instruction, plus the cache misses. Small runs cannot tell how much misses
// overlap, or whether the time for an instruction drifts with the size. So the model tries a grid of values
// for those, and weights each by its fit and by a prior. The spread of their predictions at the large size
// gives the interval.

#include "predictor/demand.hpp"
#include "profiler/hardware/machine.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

struct SmallRun {
  Demand demand;
  double seconds = 0;
  double busy = 1;  // How many processors it kept busy.
};

// The largest of the small runs, repeated with several threads.
struct ThreadedRun {
  double threads = 1;
  double seconds = 0;
};

struct Scenario {
  double size = 0;
  Machine machine;
  double threads = 0;  // If 0, as many as in the small runs.
};

struct TimeParts {
  double compute = 0;
  double cache_misses = 0;
  double page_faults = 0;
  double disk = 0;
  double synchronisation = 0;

  double total() const { return compute + cache_misses + page_faults + disk + synchronisation; }
};

struct TimeForecast {
  TimeParts parts;
  double low = 0;  // the 90% interval
  double high = 0;
  double straight_line = 0;  // what a line through the small runs' times gives
  // The powers of the size with which the work grew over the last steps, if they differ so much that the
  // interval is wider for it.
  Vector uneven_powers;
  Demand demand;
  bool outgrows_memory = false;  // If so, the run needs swap.
  bool reads_cold = false;       // its files no longer fit in the page cache
};

// `runs` are sorted by size, and were made on the machine `here`.
TimeForecast forecast_time(const std::vector<SmallRun>& runs, const std::optional<ThreadedRun>& threaded,
                           const Machine& here, const Scenario& scenario);

}  // namespace autobuild
