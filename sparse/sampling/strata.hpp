#pragma once

#include <random>

#include "sparse/sampling/matrix_sample.hpp"

namespace autobuild {

// About `count` runs of whole rows that cover the matrix, with about the same number of nonzeros each.
std::vector<Piece> equal_runs(const SparseMatrix& matrix, size_t count);

// Stratified sampling: runs of consecutive rows from each stratum of similar runs, with more from a stratum
// that varies more.
std::vector<Piece> stratified_runs(const SparseMatrix& matrix, const SampleRequest& request,
                                   std::mt19937_64& random);

}  // namespace autobuild
