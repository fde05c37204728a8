#pragma once

// Plans a chain: calls that follow each other on the same data, where moving the data between platforms costs
// time.
//
// The input `call` says which call it is, and `place` says where the data lies before it. A call's measured
// time includes fetching the data from there, and the call leaves the data at its platform's place.

#include "planner/plan.hpp"

namespace autobuild {

struct ChainStep {
  std::string call;
  std::string place;  // Where the data is before the call.
  size_t variant = 0;
  double cost = 0;
};

struct Chain {
  std::vector<ChainStep> steps;
  double delivery = 0;  // the cost of bringing the result to where it is wanted
  double total() const;
};

// Chooses the variants with the least total cost, by dynamic programming. `input` has the data's first place,
// and `end` is where the result must be. Throws UsageError if the plan lacks the inputs of a chain.
Chain plan_chain(const Plan& plan, Values input, const Words& calls, const std::string& end);

}  // namespace autobuild
