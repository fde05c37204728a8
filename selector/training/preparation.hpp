#pragma once

#include "features/selection.hpp"
#include "selector/model/model.hpp"

namespace autobuild {

// Everything about a model but its weights: the selected features, their scales, the columns and the
// processor types. `examples` has at least two programs.
Model prepare_model(const Examples& examples, uint64_t seed);
Model prepare_model(const Examples& examples, const FeatureSelection& selection, uint64_t seed);

// Those that any example has.
std::vector<std::string> feature_names(const Examples& examples);

// At most `count`, each judged without the others.
std::vector<std::string> best_features_alone(const Examples& examples, size_t count, uint64_t seed);

// The key of an example in Model::seen. It changes when the program gains rows.
std::string key_of(const Example& example);

}  // namespace autobuild
