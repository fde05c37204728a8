#pragma once

// A small network from numbers to numbers, trained and asked in one call of the companion.

#include "support/files/json.hpp"
#include "support/numeric/linear_algebra.hpp"

namespace autobuild {

struct Regression {
  Matrix inputs;
  Matrix targets;
  Matrix known;  // 0 where a target is missing, and otherwise 1
  Matrix queries;
};

// A row of outputs for each query. Throws Failure if the companion fails.
Matrix regress_with_network(const Regression& task);

void from_json(const Json& json, Regression& task);

}  // namespace autobuild
