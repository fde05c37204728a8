#include "planner/learn/cost_model.hpp"

#include <cmath>

#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

constexpr double unknown_cost = 100;
// A stopped run would have taken about this much longer, as a logarithm. This is also the error of that
// guess.
constexpr double beyond_the_stop = 0.35;

}  // namespace

CostCurve::CostCurve(const Domain& domain, const std::vector<Probe>& probes, size_t variant,
                     double Timing::* figure) {
  const auto add_all = [&](bool stopped) {
    const CostCurve finished = *this;
    for (const auto& [input, timings] : probes) {
      const auto timing = timings.find(variant);
      if (timing == timings.end() || timing->second.stopped != stopped) continue;
      const Vector& place = places_.emplace_back(domain.coordinates(input));
      double value = std::log(timing->second.*figure);
      // The noise of starting a process matters in a short run.
      double doubt = 0.0002 / timing->second.seconds;
      if (stopped) {
        // A stopped run gives only a lower bound, so a higher estimate from the finished runs is kept.
        const double bound = value + beyond_the_stop;
        value = finished.is_known() ? std::max(bound, finished.mean(place)) : bound;
        doubt = beyond_the_stop + (value - bound) / 2;
      }
      values_.push_back(value);
      doubts_.push_back(doubt);
    }
    if (places_.size() > finished.places_.size()) fit_best();
  };
  add_all(false);
  add_all(true);
}

double CostCurve::covariance(const Vector& a, const Vector& b) const {
  const double along = dot(a, b);
  const double distance = std::sqrt(5 * std::max(dot(a, a) + dot(b, b) - 2 * along, 0.0)) / shape_.reach;
  const double matern = (1 + distance + distance * distance / 3) * std::exp(-distance);
  return 4 + 25 * along + 9 * along * along + shape_.bends * shape_.bends * matern;
}

// Fits the curve with this shape, and returns the log likelihood.
double CostCurve::fit(const Shape& shape) {
  shape_ = shape;
  Matrix covariances(places_.size());
  for (size_t row = 0; row < places_.size(); ++row) {
    for (size_t column = 0; column <= row; ++column)
      covariances[row].push_back(covariance(places_[row], places_[column]));
    covariances[row][row] += shape.noise * shape.noise + doubts_[row] * doubts_[row];
  }
  factor_ = Cholesky(covariances);
  Vector centred = values_;
  for (double& value : centred) value -= centre_;
  weights_ = factor_.solve(centred);
  return -(dot(centred, weights_) + factor_.log_determinant()) / 2;
}

void CostCurve::fit_best() {
  centre_ = autobuild::mean(values_);
  std::pair<double, Shape> best{-HUGE_VAL, {}};
  // A few points always look smooth, so the smoothest shapes are tried only when there are more.
  for (const Shape& smooth : {Shape{1, 0.9}, {1, 0.45}, {0.4, 0.25}, {0.4, 0.9}}) {
    if (smooth.bends / smooth.reach < 1 && places_.size() < 10) continue;
    for (const double noise : {0.035, 0.1}) {
      const Shape shape{smooth.bends, smooth.reach, noise};
      if (const double likelihood = fit(shape); likelihood > best.first) best = {likelihood, shape};
    }
  }
  fit(best.second);
}

double CostCurve::mean(const Vector& coordinates) const {
  if (!is_known()) return unknown_cost;
  double sum = centre_;
  for (size_t index = 0; index < places_.size(); ++index)
    sum += weights_[index] * covariance(coordinates, places_[index]);
  return sum;
}

CostEstimate CostCurve::estimate(const Vector& coordinates) const {
  if (!is_known()) return {unknown_cost, 0};
  Vector shared;
  shared.reserve(places_.size());
  for (const Vector& place : places_) shared.push_back(covariance(coordinates, place));
  const Vector explained = factor_.whiten(shared);
  return {centre_ + dot(weights_, shared),
          std::sqrt(std::max(covariance(coordinates, coordinates) - dot(explained, explained), 1e-8))};
}

std::vector<CostCurve> fit_curves(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
                                  double Timing::* figure) {
  std::vector<CostCurve> curves;
  curves.reserve(variants);
  for (size_t variant = 0; variant < variants; ++variant)
    curves.emplace_back(domain, probes, variant, figure);
  return curves;
}

}  // namespace autobuild
