#pragma once

#include "planner/learn/cost_model.hpp"
#include "planner/learn/tree.hpp"

namespace autobuild {

// Fits a small tree that loses little against the curves' best variant, over the whole domain. If there are
// `factors`, they multiply the variants' costs.
Tree fit_tree(const Domain& domain, const std::vector<CostCurve>& curves, const Vector& factors = {});

}  // namespace autobuild
