#pragma once

// The reads of x in y = Ax, in CSR order, with 8-byte values, in a fully associative LRU cache of 64-byte
// lines that holds only x.

#include "features/sparse/matrix_sample.hpp"

namespace autobuild {

inline constexpr uint32_t values_in_a_line = 8;

// Of the whole, from the sample and the whole's size alone.
double estimate_miss_ratio(const MatrixSample& sample, uint32_t columns, uint64_t nonzeros,
                           uint64_t cache_bytes);

double exact_miss_ratio(const SparseMatrix& matrix, uint64_t cache_bytes);

}  // namespace autobuild
