#pragma once

// The network. This interface is plain data, so that only network.cpp compiles libtorch's headers.

#include <cstdint>
#include <vector>

#include "selector/model.hpp"
#include "selector/protocol.hpp"
#include "selector/regression.hpp"

namespace autobuild {

// Gives a model that has its inputs, columns and processors the rest: sizes, weights and surprises.
void train_network(Model& model, const Examples& examples, uint64_t seed);

std::vector<Prediction> predict(const Model& model, const PredictionRequest& request);

// With another network, of one hidden layer.
Matrix regress(const Regression& task);

}  // namespace autobuild
