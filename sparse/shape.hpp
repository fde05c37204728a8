#pragma once

#include "sparse/sampling/sampler_names.hpp"
#include "sparse/sparse_matrix.hpp"
#include "support/files/json.hpp"

namespace autobuild {

struct MatrixShape {
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint64_t nonzeros = 0;
  double row_mean = 0;
  double row_variation = 0;  // The standard deviation of the row lengths, divided by their mean.
  uint64_t row_median = 0;
  uint64_t row_longest = 0;
  uint32_t empty_rows = 0;
  double clustering = 0;  // The clustering coefficient of a square matrix as a graph, and otherwise 0.
  // The share of the nonzeros that lie on diagonals which are at least a tenth full.
  double diagonal_share = 0;
  double near_share = 0;  // The share of the nonzeros within a thousandth of the rows from the main diagonal.

  bool is_skewed() const;
  // The sampler that gives a smaller matrix of the same kind, if this one is square.
  Sampler square_sampler() const {
    return diagonal_share > 0.9 ? Sampler::diagonal_align : Sampler::rewired_blocks;
  }
};

MatrixShape shape_of(const SparseMatrix& matrix);

// Every value is a number or a word, as a plan's properties must be.
void to_json(Json& json, const MatrixShape& shape);

}  // namespace autobuild
