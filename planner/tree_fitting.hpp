#pragma once

#include "planner/cost_model.hpp"
#include "planner/tree.hpp"

namespace autobuild {

// A small tree that loses little against the curves' best variant, over the whole domain. `factors` multiply
// the variants' costs, if there are any.
Tree fit_tree(const Domain& domain, const std::vector<CostCurve>& curves, const Vector& factors = {});

}  // namespace autobuild
