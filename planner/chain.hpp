#pragma once

// Calls that follow each other on the same data.
//
// The input `call` says which one it is, and `place` where the data lies before it. A call's measured time
// includes fetching the data from there, and it leaves the data at its platform's place.

#include "planner/plan.hpp"

namespace autobuild {

struct ChainStep {
  std::string call;
  std::string place;  // of the data, before it
  size_t variant = 0;
  double cost = 0;
};

struct Chain {
  std::vector<ChainStep> steps;
  double delivery = 0;  // the cost of bringing the result to where it is wanted
  double total() const;
};

// The variants with the least total cost. `input` has the first place, and `end` is where the result must be.
// Throws UsageError if the plan lacks the inputs.
Chain plan_chain(const Plan& plan, Values input, const Words& calls, const std::string& end);

}  // namespace autobuild
