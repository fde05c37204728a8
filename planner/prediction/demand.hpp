#pragma once

#include "features/locality.hpp"

namespace autobuild {

// What a run asks of any machine.
struct Demand {
  double size = 0;
  Locality locality;  // without accesses if there was no instrumented run
  double page_faults = 0;
  double peak_bytes = 0;
  double bytes_read = 0;
  double bytes_written = 0;
};

// From those of growing sizes. Each count follows its own law. Reuses keep their shares of the accesses, and
// the distance of each grows as it did between the runs.
Demand extrapolate(const std::vector<Demand>& known, double size);

}  // namespace autobuild
