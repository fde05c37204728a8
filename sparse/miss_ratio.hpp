#pragma once

// The miss ratio of the reads of x in the product y = Ax. The matrix is read in CSR order, the values have 8
// bytes, and the cache is a fully associative LRU cache of 64-byte lines that holds only x.

#include "sparse/sampling/matrix_sample.hpp"

namespace autobuild {

inline constexpr uint32_t values_in_a_line = 8;

// Estimates the whole matrix's miss ratio from a sample and the whole matrix's size.
double estimate_miss_ratio(const MatrixSample& sample, uint32_t columns, uint64_t nonzeros,
                           uint64_t cache_bytes);

double exact_miss_ratio(const SparseMatrix& matrix, uint64_t cache_bytes);

}  // namespace autobuild
