#pragma once

// Chooses which inputs to measure, and which variants on each, by active learning.
//
// A few inputs that are spread over the domain come first, the small ones before the large. Each later input
// is the one where the variant that seems best is expected to lose most against the true best, relative to
// the time that measuring takes. That is where two cost curves cross, or where one is still unknown. Variants
// that cannot win on an input are not run on it.

#include "planner/learn/cost_model.hpp"
#include "support/time.hpp"

namespace autobuild {

// Runs variants on inputs. The exploration knows only this interface, so tests can use a simulated one.
class VariantExecutor {
 public:
  virtual ~VariantExecutor() = default;
  // The first variant is expected to be the quickest, and the others may be stopped once they are far behind
  // it. A variant that fails gets no timing.
  virtual Probe measure(const Values& input, const std::vector<size_t>& variants) = 0;
  // Whether a variant is still in use. One that has failed on any input is not.
  virtual bool is_running(size_t variant) const = 0;
  // Whether the constraints let it run on this input.
  virtual bool allows(size_t /*variant*/, const Values& /*input*/) const { return true; }
  virtual Seconds time_left() const = 0;
};

// A run is stopped when it has taken this many times the best run's cost. In a chain, a slow call may still
// be worth making for the sake of the calls after it, so its true cost is needed.
inline double losing_factor(const Values& input) { return input.contains(place_input) ? 30 : 3; }

struct Exploration {
  std::vector<Probe> probes;  // The timings of failed variants are left out.
  double expected_loss = 0;   // The loss that the curves' uncertainty still leaves, averaged over the domain.
  bool out_of_time = false;
};

// How many inputs to measure at most, if the user does not say. Each combination of categories has cost
// curves of its own, so a domain with many needs more inputs.
size_t usual_most_inputs(const Domain& domain);

Exploration explore(const Domain& domain, size_t variants, VariantExecutor& executor, size_t most_inputs,
                    uint64_t seed);

}  // namespace autobuild
