#pragma once

// Tries the values of the user's variants one at a time, before any flags are searched.
//
// Another algorithm, format or number of threads often gains more than all flags together, and the best flags
// and the PGO data depend on it. These trials all have -O3 for this processor, which is quick to build and
// lets a variant that was written for vector instructions show its worth. The first of them, the control, has
// the baseline's values.

#include "tuner/search/encoder.hpp"

namespace autobuild {

class VariantScreening {
 public:
  // `ranked` has every outline, in the network's order.
  VariantScreening(const ToolchainSpaces& spaces, const std::vector<Pick>& ranked);

  // The control and the other trials, in the order in which to run them. If the control fails, the next
  // toolchain takes over, and then the same without the processor's target. There are none if the settings
  // declare no variants.
  std::vector<Configuration> trials(const std::vector<Observation>& observations) const;

  // The values that have beaten the control so far, the best one last. Until the control has run, they are
  // the leader's, which may come from the lock.
  std::vector<Choice> winners(const std::vector<Observation>& observations) const;

 private:
  std::vector<std::vector<Configuration>> by_control_;
};

}  // namespace autobuild
