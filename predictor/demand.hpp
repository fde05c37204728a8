#pragma once

#include "features/locality.hpp"

namespace autobuild {

// What a run needs of any machine: its instructions, memory accesses, page faults and file traffic.
struct Demand {
  double size = 0;
  Locality locality;  // It has no accesses if there was no instrumented run.
  double page_faults = 0;
  double peak_bytes = 0;
  double bytes_read = 0;
  double bytes_written = 0;
  bool is_sample = false;  // Whether its input was drawn at random, so that its counts vary by chance too.

  // How far a count of instructions or accesses may lie from its law.
  double tolerance() const { return is_sample ? 0.06 : 0.015; }
};

// Extrapolates from the demands of runs of growing size. Each count follows its own growth law. Reuses keep
// their shares of the accesses, and each reuse distance keeps growing as it did between the runs.
Demand extrapolate(const std::vector<Demand>& known, double size);

}  // namespace autobuild
