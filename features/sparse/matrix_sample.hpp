#pragma once

#include "features/sparse/shape.hpp"

namespace autobuild {

// A rectangle of the matrix. Each end is one past the last.
struct Piece {
  uint32_t first_row = 0;
  uint32_t end_row = 0;
  uint32_t first_column = 0;
  uint32_t end_column = most_rows;
  uint64_t most = UINT64_MAX;  // nonzeros: one long row must not swamp the sample
  double stands_for = 0;       // so many nonzeros of the whole; 0 if all pieces count alike
};

// Its pieces lie one below the other. Their columns stay as they are, so that x is as large as for the whole,
// unless the sampler is row_crop or diagonal_align.
struct MatrixSample {
  Sampler sampler = Sampler::stratified_rows;
  std::vector<Piece> pieces;
  std::vector<std::vector<Nonzero>> nonzeros;  // of each piece, with the rows and columns of the whole

  uint64_t size() const;
  uint32_t rows() const;
};

struct SampleRequest {
  Sampler sampler = Sampler::stratified_rows;
  double fraction = 0.1;  // of the nonzeros
  uint64_t cache_bytes = 32768;
  uint64_t seed = 1;
};

// Never empty.
MatrixSample take_sample(const SparseMatrix& matrix, const SampleRequest& request);

// The whole's time over the sample's, for so many workers.
struct SampleScale {
  struct Work {
    double nonzeros = 1;
    double longest_row = 1;
  };
  Work whole;
  Work sample;

  // No more workers are of use than the longest row goes into all the work.
  double factor(double workers) const;
};

SampleScale scale_of(const MatrixShape& whole, const MatrixSample& sample);

// In the form of the file that it came from, gzipped if the name ends in .gz. An edge list keeps its nodes'
// numbers. The file is replaced whole or not at all.
void write_sample(const fs::path& file, const MatrixForm& form, const MatrixSample& sample);

}  // namespace autobuild
