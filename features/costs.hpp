#pragma once

// What a program's counts come to, in seconds, at a machine's prices.

#include <map>

#include "features/locality.hpp"
#include "profiler/machine.hpp"
#include "profiler/workload.hpp"

namespace autobuild {

// For each kind of access, beyond what hits in the first cache would take.
struct MissCosts {
  double streamed = 0;
  double gathered = 0;
  double chased = 0;
};

MissCosts price_misses(const std::vector<Reuses>& reuses, const Machine& machine);

// Of data that stays in the page cache.
double price_files(double bytes_read, double bytes_written, const Machine& machine);

double price_synchronisation(double atomics, double barriers, double threads, const Machine& machine);

struct Bound {
  std::string name;                      // "compute", "bandwidth", "latency", "synchronisation" or "io"
  std::map<std::string, double> shares;  // of the run's time, for each of those
};

// Compute is what the others leave.
Bound bound_of(const RunResult& run, const Locality& locality, const Machine& machine);

}  // namespace autobuild
