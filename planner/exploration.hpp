#pragma once

// Which inputs to measure, and which variants on each.
//
// A few inputs spread over the domain come first, the small ones before the large. Each later one is where
// the variant that seems best is expected to lose most to the true best, for the time that finding out takes.
// That is where two curves cross, or where one is still unknown. Variants that cannot win there are not run.

#include "planner/cost_model.hpp"
#include "support/time.hpp"

namespace autobuild {

// Where variants are run. Tests have a simulated one.
class Course {
 public:
  virtual ~Course() = default;
  // The first variant is expected to be the quickest, and the others may be stopped once they have lost to
  // it. Those that fail have no timing.
  virtual Probe measure(const Values& input, const std::vector<size_t>& variants) = 0;
  // A variant that has failed anywhere is out for good.
  virtual bool is_running(size_t variant) const = 0;
  virtual Seconds time_left() const = 0;
};

// How many times the best's cost a run may take before it has lost. In a chain, a call that loses by far may
// still pay for the calls after it, so its true cost is needed.
inline double losing_factor(const Values& input) { return input.contains(place_input) ? 30 : 3; }

struct Exploration {
  std::vector<Probe> probes;  // without the variants that failed
  double expected_loss = 0;   // that the curves' uncertainty still leaves, on average over the domain
  bool out_of_time = false;
};

Exploration explore(const Domain& domain, size_t variants, Course& course, size_t most_inputs, uint64_t seed);

}  // namespace autobuild
