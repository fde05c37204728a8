#pragma once

#include <functional>

#include "selector/examples.hpp"
#include "selector/protocol.hpp"
#include "selector/training.hpp"

namespace autobuild {

using Predictor = std::function<std::vector<Prediction>(const PredictionRequest& request)>;
using Learner = std::function<Predictor(const Examples& training)>;

// Compares the learner's picks with the fixed list's, on programs that neither was fitted to. Both choose
// among the configurations that were measured for the program. A failed pick counts as a speed-up of 1.
Evaluation cross_validate(const Examples& examples, const Learner& learn, uint64_t seed);

}  // namespace autobuild
