#pragma once

// Turns a program's counts into seconds, using the costs that were measured on a machine.

#include <map>

#include "features/locality.hpp"
#include "profiler/hardware/machine.hpp"
#include "profiler/run/workload.hpp"

namespace autobuild {

// The seconds that each kind of access takes beyond a hit in the first-level cache.
struct MissCosts {
  double streamed = 0;
  double gathered = 0;
  double chased = 0;
};

MissCosts price_misses(const std::vector<Reuses>& reuses, const Machine& machine);

// The seconds spent on file data that stays in the page cache.
double price_files(double bytes_read, double bytes_written, const Machine& machine);

double price_synchronisation(double atomics, double barriers, double threads, const Machine& machine);

struct Bound {
  std::string name;                      // "compute", "bandwidth", "latency", "synchronisation" or "io"
  std::map<std::string, double> shares;  // of the run's time, for each of those
};

// Estimates what limits a run's speed. The time that nothing else explains counts as compute.
Bound bound_of(const RunRecord& run, const Locality& locality, const Machine& machine);

}  // namespace autobuild
