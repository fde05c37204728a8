#pragma once

#include "features/selection.hpp"
#include "selector/training/examples.hpp"

namespace autobuild {

// Scores a set of features cheaply. Selection asks about hundreds of sets, which is too many to train a
// network for each. So this uses a ridge regression from the features to each program's option effects,
// cross-validated over whole programs. `examples` must have at least two programs.
FeatureScorer ridge_scorer(const Examples& examples, uint64_t seed);

}  // namespace autobuild
