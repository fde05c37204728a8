#include "selector/surrogate/surrogate.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {
namespace {

constexpr double usual_error = 0.03;

// Compresses large losses. It matters little how far behind a loser is, and a very slow trial would make its
// opposites look far too good.
void soften_losses(std::vector<Surrogate::Evidence>& evidence) {
  double best = -HUGE_VAL;
  for (const auto& each : evidence) best = std::max(best, each.gain - each.error);
  for (auto& each : evidence) {
    const double beyond = std::max(best - 0.12 - each.gain, 0.0);
    const double counted = 0.25 * std::log1p(beyond / 0.25);
    each.gain += beyond - counted;
    each.error += 0.2 * counted;
  }
}

}  // namespace

Surrogate::Surrogate(std::vector<Evidence> evidence, const std::vector<Point>& candidates, Losses losses)
    : first_candidate_(std::ssize(evidence)) {
  if (losses == Losses::softened) soften_losses(evidence);
  for (const Evidence& each : evidence) points_.push_back(each.point);
  points_.insert(points_.end(), candidates.begin(), candidates.end());
  posterior_ = fit(evidence, points_.size(), likeliest_scales(evidence));
  if (!evidence.empty()) best_ = posterior_.means.head(first_candidate_).maxCoeff();
}

// Chooses the scales by maximum likelihood. A group whose options have done little gets a smaller scale, and
// one whose options have done much gets a larger one.
Scales Surrogate::likeliest_scales(const std::vector<Evidence>& evidence) const {
  Scales scales;
  std::set<int> seen;
  for (size_t index = 0; index < points_.size(); ++index) {
    for (const Point::Effect& effect : points_[index].effects) {
      scales.groups.resize(std::max<size_t>(scales.groups.size(), effect.group + 1), 1);
      if (index < evidence.size()) seen.insert(effect.group);
    }
  }
  double best = fit(evidence, evidence.size(), scales).log_likelihood;
  const auto adjust = [&](double& scale, double less, double more, double doubt) {
    for (const double other : {less, more}) {
      scale = other;
      const double likelihood = fit(evidence, evidence.size(), scales).log_likelihood;
      if (likelihood > best + doubt) return void(best = likelihood);
    }
    scale = 1;
  };
  for (const int group : seen) adjust(scales.groups[group], 0.4, 2, 0.7);
  adjust(scales.all, 0.5, 2, 2);
  return scales;
}

Surrogate::Posterior Surrogate::fit(const std::vector<Evidence>& evidence, size_t points,
                                    const Scales& scales) const {
  const auto rows = static_cast<Eigen::Index>(points);
  Posterior posterior{scales, Eigen::VectorXd(rows), Eigen::VectorXd(rows), Eigen::MatrixXd(rows, 0)};
  for (Eigen::Index row = 0; row < rows; ++row) {
    posterior.means[row] = points_[row].expected;
    posterior.variances[row] = covariance(points_[row], points_[row], scales);
  }
  for (Eigen::Index seen = 0; seen < std::ssize(evidence); ++seen)
    condition(posterior, seen, evidence[seen].gain, evidence[seen].error);
  return posterior;
}

void Surrogate::condition(Posterior& posterior, Eigen::Index seen, double gain, double error) const {
  const double deviation = std::sqrt(posterior.variances[seen] + error * error);
  const double innovation = (gain - posterior.means[seen]) / deviation;
  posterior.log_likelihood -= innovation * innovation / 2 + std::log(deviation);
  posterior.deviations.push_back(deviation);
  posterior.innovations.push_back(innovation);

  Eigen::MatrixXd& factor = posterior.factor;
  Eigen::VectorXd column(factor.rows());
  for (Eigen::Index row = 0; row < factor.rows(); ++row)
    column[row] = covariance(points_[row], points_[seen], posterior.scales);
  column = (column - factor * factor.row(seen).transpose()) / deviation;
  factor.conservativeResize(Eigen::NoChange, factor.cols() + 1);
  factor.col(factor.cols() - 1) = column;
  posterior.means += column * innovation;
  posterior.variances = (posterior.variances - column.cwiseAbs2()).cwiseMax(1e-9);
}

double Surrogate::expected_improvement(size_t candidate) const {
  const Eigen::Index row = first_candidate_ + static_cast<Eigen::Index>(candidate);
  return expected_excess(posterior_.means[row] - best_ - 0.005, std::sqrt(posterior_.variances[row]));
}

double Surrogate::expected_gain(const Point& point) const {
  double gain = point.expected;
  Eigen::RowVectorXd row(first_candidate_);  // The row that the point would have in the Cholesky factor.
  for (Eigen::Index seen = 0; seen < first_candidate_; ++seen) {
    const double explained = row.head(seen).dot(posterior_.factor.row(seen).head(seen));
    row[seen] =
        (covariance(point, points_[seen], posterior_.scales) - explained) / posterior_.deviations[seen];
    gain += row[seen] * posterior_.innovations[seen];
  }
  return gain;
}

void Surrogate::assume_tried(size_t candidate) {
  const Eigen::Index row = first_candidate_ + static_cast<Eigen::Index>(candidate);
  best_ = std::max(best_, posterior_.means[row]);
  condition(posterior_, row, posterior_.means[row], usual_error);
}

}  // namespace autobuild
