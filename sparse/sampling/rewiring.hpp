#pragma once

#include <random>

#include "sparse/sampling/matrix_sample.hpp"

namespace autobuild {

// Turns a sample of whole rows of a square matrix into a graph of its own, whose nodes are those rows.
// Cutting the edges that leave the sample would break the graph into pieces, in which a traversal ends at
// once. So each loose end is joined to a random one nearby, and each node keeps its degree. A symmetric
// matrix stays symmetric.
MatrixSample rewired(const MatrixSample& rows, std::mt19937_64& random);

}  // namespace autobuild
