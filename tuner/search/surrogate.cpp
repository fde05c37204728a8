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
  beliefs_ = fit(evidence, points_.size(), likeliest_scales(evidence));
  if (!evidence.empty())
    best_ = *std::max_element(beliefs_.means.begin(), beliefs_.means.begin() + std::ssize(evidence));
}

// A group whose options have done little loses its pull, and one whose options have done much gains.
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

Surrogate::Beliefs Surrogate::fit(const std::vector<Evidence>& evidence, size_t points,
                                  const Scales& scales) const {
  Beliefs beliefs{.scales = scales, .factor = Matrix(points)};
  for (size_t index = 0; index < points; ++index) {
    beliefs.means.push_back(points_[index].expected);
    beliefs.variances.push_back(covariance(points_[index], points_[index], scales));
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
        (covariance(points_[index], points_[seen], beliefs.scales) - dot(own, beliefs.factor[index])) /
        spread;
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
    links.push_back((covariance(point, points_[seen], beliefs_.scales) - known) / beliefs_.spreads[seen]);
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
