#pragma once

// The miss ratio of the reads of x in the product y = Ax. The matrix is read in CSR order, the values have 8
// bytes, and the cache is a fully associative LRU cache of 64-byte lines that holds only x.

#include <optional>

#include "sparse/sampling/matrix_sample.hpp"

namespace autobuild {

inline constexpr uint32_t values_in_a_line = 8;

// Estimates the whole matrix's miss ratio from a sample and the whole matrix's size.
double estimate_miss_ratio(const MatrixSample& sample, uint32_t columns, uint64_t nonzeros,
                           uint64_t cache_bytes);

struct MissRatio {
  double estimate = 0;
  double low = 0;  // The interval is about that of 95%.
  double high = 0;
};

// Estimates it from all reads of a `fraction` of the lines of x, in that fraction of the cache. Unlike a run
// of rows, such a sample fills its cache as the whole does, however large that is. Returns nothing if its
// cache would have too few lines.
std::optional<MissRatio> miss_ratio_from_lines(const SparseMatrix& matrix, const SampleRequest& request);

double exact_miss_ratio(const SparseMatrix& matrix, uint64_t cache_bytes);

}  // namespace autobuild
