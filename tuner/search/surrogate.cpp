#include "tuner/search/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace autobuild {
namespace {

constexpr double usual_error = 0.03;

// How far behind a loser is matters little, and a collapse would make its opposites look wonderful.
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

Surrogate::Surrogate(std::vector<Evidence> evidence, const std::vector<Point>& candidates)
    : first_candidate_(evidence.size()) {
  soften_losses(evidence);
  for (const Evidence& each : evidence) points_.push_back(each.point);
  points_.insert(points_.end(), candidates.begin(), candidates.end());
  const double scale = std::ranges::max({1.0, 0.5, 2.0}, {}, [&](double each) {
    return fit(evidence, evidence.size(), each).log_likelihood - 2 * std::abs(std::log2(each));
  });
  beliefs_ = fit(evidence, points_.size(), scale);
  if (!evidence.empty())
    best_ = *std::max_element(beliefs_.means.begin(), beliefs_.means.begin() + std::ssize(evidence));
}

Surrogate::Beliefs Surrogate::fit(const std::vector<Evidence>& evidence, size_t points, double scale) const {
  Beliefs beliefs{.scale = scale, .factor = Matrix(points)};
  for (size_t index = 0; index < points; ++index) {
    beliefs.means.push_back(points_[index].expected);
    beliefs.variances.push_back(covariance(points_[index], points_[index], scale));
  }
  for (size_t seen = 0; seen < evidence.size(); ++seen)
    condition(beliefs, seen, evidence[seen].gain, evidence[seen].error);
  return beliefs;
}

void Surrogate::condition(Beliefs& beliefs, size_t seen, double gain, double error) const {
  const double spread = std::sqrt(beliefs.variances[seen] + error * error);
  const double surprise = (gain - beliefs.means[seen]) / spread;
  beliefs.log_likelihood -= surprise * surprise / 2 + std::log(spread);
  beliefs.spreads.push_back(spread);
  beliefs.surprises.push_back(surprise);
  const Vector own = beliefs.factor[seen];
  for (size_t index = 0; index < beliefs.means.size(); ++index) {
    const double link =
        (covariance(points_[index], points_[seen], beliefs.scale) - dot(own, beliefs.factor[index])) / spread;
    beliefs.factor[index].push_back(link);
    beliefs.means[index] += link * surprise;
    beliefs.variances[index] = std::max(beliefs.variances[index] - link * link, 1e-9);
  }
}

double Surrogate::expected_improvement(size_t candidate) const {
  const double spread = std::sqrt(beliefs_.variances[first_candidate_ + candidate]);
  const double lead = (beliefs_.means[first_candidate_ + candidate] - best_ - 0.005) / spread;
  const double chance = std::erfc(-lead / std::numbers::sqrt2) / 2;
  return spread * (lead * chance + std::exp(-lead * lead / 2) / std::sqrt(2 * std::numbers::pi));
}

double Surrogate::expected_gain(const Point& point) const {
  double gain = point.expected;
  Vector links;
  for (size_t seen = 0; seen < first_candidate_; ++seen) {
    const double known = std::inner_product(links.begin(), links.end(), beliefs_.factor[seen].begin(), 0.0);
    links.push_back((covariance(point, points_[seen], beliefs_.scale) - known) / beliefs_.spreads[seen]);
    gain += links.back() * beliefs_.surprises[seen];
  }
  return gain;
}

void Surrogate::assume_tried(size_t candidate) {
  const size_t index = first_candidate_ + candidate;
  best_ = std::max(best_, beliefs_.means[index]);
  condition(beliefs_, index, beliefs_.means[index], usual_error);
}

}  // namespace autobuild
