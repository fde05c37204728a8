#include "support/numeric/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace autobuild {
namespace {

Eigen::Map<const Eigen::VectorXd> view_of(const Vector& values) {
  return {values.data(), std::ssize(values)};
}

// Rows that are shorter than the last one are filled with zeros.
Eigen::MatrixXd dense_of(const Matrix& rows) {
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(std::ssize(rows), std::ssize(rows.back()));
  for (Eigen::Index row = 0; row < dense.rows(); ++row)
    dense.row(row).head(std::ssize(rows[row])) = view_of(rows[row]);
  return dense;
}

Vector vector_of(const Eigen::VectorXd& values) { return {values.begin(), values.end()}; }

}  // namespace

Vector mean_row(const Matrix& rows) { return vector_of(dense_of(rows).colwise().mean()); }

Cholesky::Cholesky(const Matrix& lower_triangle) : size_(std::ssize(lower_triangle)) {
  const Eigen::MatrixXd factor = dense_of(lower_triangle).llt().matrixL();
  factor_.assign(factor.data(), factor.data() + factor.size());
}

Vector Cholesky::whiten(const Vector& values) const {
  const Eigen::Map<const Eigen::MatrixXd> factor(factor_.data(), size_, size_);
  return vector_of(factor.triangularView<Eigen::Lower>().solve(view_of(values)));
}

Vector Cholesky::solve(const Vector& values) const {
  const Eigen::Map<const Eigen::MatrixXd> factor(factor_.data(), size_, size_);
  const Vector whitened = whiten(values);
  return vector_of(factor.transpose().triangularView<Eigen::Upper>().solve(view_of(whitened)));
}

double Cholesky::log_determinant() const {
  return 2 * Eigen::Map<const Eigen::MatrixXd>(factor_.data(), size_, size_).diagonal().array().log().sum();
}

Ridge::Ridge(const Matrix& inputs, const Matrix& outputs, double penalty)
    : mean_input_(mean_row(inputs)), mean_output_(mean_row(outputs)) {
  const Eigen::MatrixXd centred = dense_of(inputs).rowwise() - view_of(mean_input_).transpose();
  Eigen::MatrixXd gram = centred.transpose() * centred;
  gram.diagonal().array() += penalty;
  const Eigen::MatrixXd moments = centred.transpose() * dense_of(outputs);
  const Eigen::MatrixXd slopes = gram.llt().solve(moments);
  for (Eigen::Index row = 0; row < slopes.rows(); ++row) slopes_.push_back(vector_of(slopes.row(row)));
}

Vector Ridge::operator()(const Vector& input) const {
  Vector output = mean_output_;
  for (size_t i = 0; i < input.size(); ++i) add_scaled(output, input[i] - mean_input_[i], slopes_[i]);
  return output;
}

Line fit_rising_line(const Vector& x, const Vector& y, const Vector& scales) {
  const Eigen::VectorXd weights = view_of(scales).array().square().inverse();
  const double total = weights.sum();
  const double mean_x = weights.dot(view_of(x)) / total;
  const double mean_y = weights.dot(view_of(y)) / total;
  const Eigen::ArrayXd centred = view_of(x).array() - mean_x;
  const double spread = (weights.array() * centred.square()).sum();
  const double joint = (weights.array() * centred * (view_of(y).array() - mean_y)).sum();
  if (std::ranges::min(x) == std::ranges::max(x) || joint <= 0) return {std::max(mean_y, 0.0), 0};
  if (mean_y >= mean_x * joint / spread) return {mean_y - mean_x * joint / spread, joint / spread};
  // The best line starts below zero, so the one through the origin is taken.
  return {0, std::max(joint + total * mean_x * mean_y, 0.0) / (spread + total * mean_x * mean_x)};
}

}  // namespace autobuild
