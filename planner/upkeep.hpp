#pragma once

// How a plan follows the machine.
//
// Each run is held against the time that the plan's measurements give for it. When a variant's last runs
// agree that it has changed, its costs get a factor and the tree is fitted again. If the whole machine has
// slowed, the rival that takes over soon gets the same factor, and the plan returns to what it was.

#include "planner/plan.hpp"
#include "support/statistics.hpp"

namespace autobuild {

// The logarithm of how much longer a run took than the plan's measurements say. Nothing if the run is too
// short, or the plan too unsure there, for it to tell.
std::optional<double> surprise_of(const Plan& plan, size_t variant, const Values& input, double seconds);

// Takes in a variant's surprises, the latest last. True if that changed the plan.
bool adapt(Plan& plan, size_t variant, const Sample& surprises);

// The best other variant, if it is near the pick now or was when it was measured.
std::optional<size_t> near_rival(const Plan& plan, size_t pick, const Values& input);

// Every variant, the cheapest first.
std::vector<size_t> ranked_variants(const Plan& plan, const Values& input);

}  // namespace autobuild
