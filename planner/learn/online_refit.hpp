#pragma once

// Keeps a plan up to date as the machine changes.
//
// Each run's time is compared with the time that the plan's measurements predict, and the difference is
// called its surprise. When a variant's latest runs agree that its speed has changed, its costs get a factor
// and the tree is fitted again. If the whole machine has become slower, the variant that takes over soon gets
// the same factor, and the plan returns to what it was.

#include "planner/plan.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

// The logarithm of how much longer a run took than the plan predicts. Returns nothing if the run is too
// short, or the prediction too uncertain, to tell.
std::optional<double> surprise_of(const Plan& plan, size_t variant, const Values& input, double seconds);

// Updates the plan from a variant's surprises, the latest last. Returns whether the plan changed.
bool adapt(Plan& plan, size_t variant, const Vector& surprises);

// The best other variant, if it is close to the pick now or was close when it was measured.
std::optional<size_t> near_rival(const Plan& plan, size_t pick, const Values& input);

}  // namespace autobuild
