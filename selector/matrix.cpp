#include "selector/matrix.hpp"

#include <cstdlib>

namespace autobuild {
namespace {

// Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
Matrix solve(Matrix left, Matrix right) {
  for (size_t pivot = 0; pivot < left.size(); ++pivot) {
    const double scale = 1 / left[pivot][pivot];
    for (double& value : left[pivot]) value *= scale;
    for (double& value : right[pivot]) value *= scale;
    for (size_t row = 0; row < left.size(); ++row) {
      if (row == pivot) continue;
      const double factor = -left[row][pivot];
      add_scaled(left[row], factor, left[pivot]);
      add_scaled(right[row], factor, right[pivot]);
    }
  }
  return right;
}

}  // namespace

Vector mean_row(const Matrix& rows) {
  Vector mean(rows.front().size());
  for (const Vector& row : rows) add_scaled(mean, 1 / static_cast<double>(rows.size()), row);
  return mean;
}

Ridge::Ridge(const Matrix& inputs, const Matrix& outputs, double penalty)
    : mean_input_(mean_row(inputs)), mean_output_(mean_row(outputs)) {
  const size_t width = mean_input_.size();
  Matrix gram(width, Vector(width));
  Matrix moments(width, Vector(mean_output_.size()));
  for (size_t example = 0; example < inputs.size(); ++example) {
    Vector centred = inputs[example];
    add_scaled(centred, -1, mean_input_);
    for (size_t i = 0; i < width; ++i) {
      add_scaled(gram[i], centred[i], centred);
      add_scaled(moments[i], centred[i], outputs[example]);
    }
  }
  for (size_t i = 0; i < width; ++i) gram[i][i] += penalty;
  slopes_ = solve(std::move(gram), std::move(moments));
}

Vector Ridge::operator()(const Vector& input) const {
  Vector output = mean_output_;
  for (size_t i = 0; i < input.size(); ++i) add_scaled(output, input[i] - mean_input_[i], slopes_[i]);
  return output;
}

}  // namespace autobuild
