#include "planner/learn/online_refit.hpp"

#include <cmath>

#include "planner/learn/cost_model.hpp"

namespace autobuild {
namespace {

constexpr size_t runs_judged = 7;
constexpr int runs_agreeing = 6;
// A shared machine can be a fifth slower or faster for minutes at a time.
constexpr double least_change = 0.3;
constexpr double start_of_a_process = 0.002;
constexpr double near = 0.4;

Vector costs_at(const Plan& plan, const Values& input) {
  const Domain domain = plan.domain();
  Vector costs;
  for (const CostCurve& curve : fit_curves(domain, plan.probes, plan.variants.size()))
    costs.push_back(curve.mean(domain.coordinates(input)));
  return costs;
}

}  // namespace

std::optional<double> surprise_of(const Plan& plan, size_t variant, const Values& input, double seconds) {
  if (seconds < 3 * start_of_a_process) return std::nullopt;
  const Domain domain = plan.domain();
  if (!domain.departures(input).empty()) return std::nullopt;
  const CostEstimate expected =
      CostCurve(domain, plan.probes, variant, &Timing::seconds).estimate(domain.coordinates(input));
  if (expected.spread > least_change || expected.spread == 0) return std::nullopt;
  return std::log((seconds + start_of_a_process / 2) / (std::exp(expected.mean) + start_of_a_process));
}

bool adapt(Plan& plan, size_t variant, const Vector& surprises) {
  if (surprises.size() < runs_judged) return false;
  const Vector recent(surprises.end() - runs_judged, surprises.end());
  const double known = std::log(plan.factors[variant]);
  const double change = median(recent) - known;
  const auto agrees = [&](double surprise) {
    return (surprise - known) * std::copysign(1, change) > least_change;
  };
  if (std::ranges::count_if(recent, agrees) < runs_agreeing) return false;
  plan.factors[variant] = std::abs(median(recent)) < least_change / 2 ? 1 : std::exp(median(recent));
  plan.fit();
  return true;
}

std::optional<size_t> near_rival(const Plan& plan, size_t pick, const Values& input) {
  const Vector costs = costs_at(plan, input);
  std::optional<size_t> rival;
  double least = costs[pick] + std::log(plan.factors[pick]) + near;
  for (size_t variant = 0; variant < costs.size(); ++variant) {
    const double hopeful = costs[variant] + std::min(std::log(plan.factors[variant]), 0.0);
    if (variant != pick && plan.allows(variant, input) && hopeful < least) rival = variant, least = hopeful;
  }
  return rival;
}

}  // namespace autobuild
