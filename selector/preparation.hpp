#pragma once

#include "selector/model.hpp"

namespace autobuild {

// Everything about a model but its weights: the selected features, their scales, the columns and the
// processor types. `examples` has at least two programs.
Model prepare_model(const Examples& examples, uint64_t seed);

}  // namespace autobuild
