#pragma once

#include "sparse/shape.hpp"

namespace autobuild {

// A rectangle of the matrix. Each end is one past the last.
struct Piece {
  uint32_t first_row = 0;
  uint32_t end_row = 0;
  uint32_t first_column = 0;
  uint32_t end_column = most_rows;
  uint64_t most = UINT64_MAX;  // The most nonzeros to take, so that one long row cannot swamp the sample.
  // How many nonzeros of the whole matrix it represents, or 0 if all pieces count alike.
  double stands_for = 0;
};

// The pieces of a sample are stacked one below the other. Their column numbers are unchanged, so that the
// vector x is as large as for the whole matrix, unless the sampler is row_crop or keeps the matrix square.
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

// Scales a time on the sample up to the whole matrix.
struct SampleScale {
  struct Work {
    double nonzeros = 1;
    double longest_row = 1;
  };
  Work whole;
  Work sample;

  // The whole matrix's time divided by the sample's. A row is not split between threads, so at most nonzeros
  // / longest row threads can be kept busy.
  double factor(double workers) const;
};

SampleScale scale_of(const MatrixShape& whole, const MatrixSample& sample);

// Writes the sample in the format of the file that it came from, gzipped if the name ends in .gz. An edge
// list keeps its node numbers. The file is replaced atomically.
void write_sample(const fs::path& file, const MatrixForm& form, const MatrixSample& sample);

}  // namespace autobuild
