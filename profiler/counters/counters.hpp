#pragma once

#include <map>
#include <string>

#include "profiler/run/workload.hpp"

namespace autobuild {

// Totals over every rank, thread and child, by PAPI preset name ("PAPI_TOT_INS").
// An event that could not be counted is absent, never zero.
using EventCounts = std::map<std::string, double>;

struct CounterSupport {
  bool works = false;
  std::string reason;  // Why counting does not work, and what would help, in one line.
};

// Finds out whether counters work by counting a small loop on the machine that runs the workload.
CounterSupport probe_counters(const Workload& workload, const fs::path& scratch);

// Counts the unmodified program with PAPI. The events that do not fit the hardware at once take further
// runs, at most `most_runs` in all, the most useful events first. Empty if nothing could be counted.
EventCounts count_events(const PrefixedRun& run, const fs::path& scratch, int most_runs);

// Instructions, loads, stores, branches and first-level misses from one run under Cachegrind, under the
// same names. Empty if Valgrind is missing or the run fails.
EventCounts simulate_events(const PrefixedRun& run, const fs::path& scratch);

}  // namespace autobuild
