#pragma once

// The little linear algebra that the cheap models need, without libtorch.

#include <cstddef>
#include <numeric>
#include <vector>

namespace autobuild {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;  // of rows

inline double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline void add_scaled(Vector& sum, double factor, const Vector& term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

// A linear map with an intercept, fitted by least squares.
class Ridge {
 public:
  // One row of each for every example, and at least one example. The positive `penalty` multiplies the
  // squared slopes.
  Ridge(const Matrix& inputs, const Matrix& outputs, double penalty);
  Vector operator()(const Vector& input) const;
  // One row for each input, one column for each output.
  const Matrix& slopes() const { return slopes_; }

 private:
  Vector mean_input_;
  Vector mean_output_;
  Matrix slopes_;
};

// `rows` is not empty.
Vector mean_row(const Matrix& rows);

}  // namespace autobuild
