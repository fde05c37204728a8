#pragma once

// The linear algebra of the small models. The types are plain containers, which go to and from JSON, and
// Eigen does the work behind them. Only linear_algebra.cpp includes it, because it is slow to compile.

#include <cstddef>
#include <numeric>
#include <vector>

namespace autobuild {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;  // A list of rows.

inline double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline void add_scaled(Vector& sum, double factor, const Vector& term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

// There must be at least one row.
Vector mean_row(const Matrix& rows);

// The factorisation A = L L' of a positive definite matrix.
class Cholesky {
 public:
  Cholesky() = default;
  // Row i needs only its first i + 1 entries.
  explicit Cholesky(const Matrix& lower_triangle);

  // Solves A x = values.
  Vector solve(const Vector& values) const;
  // Solves L x = values.
  Vector whiten(const Vector& values) const;
  double log_determinant() const;

 private:
  std::ptrdiff_t size_ = 0;
  Vector factor_;  // L, column by column.
};

// Ridge regression: a linear map with an intercept, fitted by least squares.
class Ridge {
 public:
  // Each example has one row of inputs and one of outputs, and there is at least one example. The positive
  // `penalty` multiplies the squared slopes.
  Ridge(const Matrix& inputs, const Matrix& outputs, double penalty);
  Vector operator()(const Vector& input) const;
  // One row for each input, and one column for each output.
  const Matrix& slopes() const { return slopes_; }

 private:
  Vector mean_input_;
  Vector mean_output_;
  Matrix slopes_;
};

struct Line {
  double constant = 0;
  double slope = 0;
};

// Among the lines that neither fall nor start below zero, the one with the least squares of error / scale.
Line fit_rising_line(const Vector& x, const Vector& y, const Vector& scales);

}  // namespace autobuild
