#pragma once

#include <functional>

#include "planner/learn/cost_model.hpp"
#include "planner/learn/tree.hpp"

namespace autobuild {

using Allows = std::function<bool(size_t variant, const Values& input)>;

// Fits a small tree that loses little against the curves' best variant, over the whole domain. If there are
// `factors`, they multiply the variants' costs. The tree may pick a variant that `allows` rules out,
// where no question tells those inputs from the others.
Tree fit_tree(const Domain& domain, const std::vector<CostCurve>& curves, const Vector& factors = {},
              const Allows& allows = {});

}  // namespace autobuild
