#pragma once

#include "features/sparse/sparse_matrix.hpp"
#include "features/sparse/sampler_names.hpp"
#include "support/json.hpp"

namespace autobuild {

struct MatrixShape {
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint64_t nonzeros = 0;
  double row_mean = 0;
  double row_variation = 0;  // the standard deviation of the rows' lengths, over their mean
  uint64_t row_median = 0;
  uint64_t row_longest = 0;
  uint32_t empty_rows = 0;
  double clustering = 0;  // the chance that two neighbours of a node are neighbours; 0 unless it is square
  double diagonal_share = 0;  // of the nonzeros, those on diagonals that are at least a tenth full
  double near_share = 0;      // of the nonzeros, those within a thousandth of the rows from the main diagonal

  bool is_skewed() const;
  Sampler sampler() const;
};

MatrixShape shape_of(const SparseMatrix& matrix);

// With its kind. Every value is a number or a word, as a plan's properties must be.
void to_json(Json& json, const MatrixShape& shape);

}  // namespace autobuild
