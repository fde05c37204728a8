#pragma once

// From a few small runs to the time of a large one.
//
// The kernel's work is priced from the machine's figures. The rest of each run is fitted as a fixed time, a
// time for each instruction, and the cache misses. Small runs cannot tell how far misses overlap, or whether
// the time for an instruction drifts with the size. So many answers to those are tried, each weighed by its
// fit and by how usual it is. Their spread at the large size is the interval.

#include "planner/prediction/demand.hpp"
#include "profiler/machine.hpp"

namespace autobuild {

struct SmallRun {
  Demand demand;
  double seconds = 0;
  double busy = 1;  // processors
};

// The largest of the small runs again, on more threads than their one.
struct ThreadedRun {
  double threads = 1;
  double seconds = 0;
};

struct Scenario {
  double size = 0;
  Machine machine;
  double threads = 0;  // 0: as in the small runs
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
  Demand demand;
  bool outgrows_memory = false;  // then it needs swap
  bool reads_cold = false;       // its files no longer fit in the page cache
};

// `runs` are by growing size, and were made on `here`.
TimeForecast forecast_time(const std::vector<SmallRun>& runs, const std::optional<ThreadedRun>& threaded,
                           const Machine& here, const Scenario& scenario);

}  // namespace autobuild
