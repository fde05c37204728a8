#pragma once

#include "features/selection.hpp"
#include "selector/examples.hpp"

namespace autobuild {

// Selection asks about hundreds of feature sets, too many to train a network for each. This stand-in is a
// ridge regression from features to each program's option effects, cross-validated over whole programs.
// `examples` has at least two programs.
FeatureScorer ridge_scorer(const Examples& examples, uint64_t seed);

}  // namespace autobuild
