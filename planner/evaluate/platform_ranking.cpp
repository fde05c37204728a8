#include "planner/evaluate/platform_ranking.hpp"

#include <cmath>

#include "planner/learn/cost_model.hpp"
#include "project/variants/resolution.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

constexpr size_t points_of_a_line = 120;
constexpr double another_machine = 0.3;

// Minimises the relative errors, since the times span orders of magnitude.
Line fit_line(const std::vector<std::pair<double, double>>& points) {
  Vector x;
  Vector y;
  for (const auto& [baseline, time] : points) {
    x.push_back(baseline);
    y.push_back(time);
  }
  // If the baseline's time never varies, nothing shows a fixed time.
  if (std::ranges::max(x) - std::ranges::min(x) > 1e-4 * x.front()) return fit_rising_line(x, y, y);
  return {0, median(y) / x.front()};
}

// The distance between two programs, over the features that describe their code and not its size. Each
// feature is scaled by its span among the plans.
double distance(const Features& features, const PlanRecord& record, const std::vector<PlanRecord>& records) {
  Vector squares;
  for (const auto& [name, value] : features.values) {
    if (!matches_any(name, "llvm.* counters.*") || !record.features.values.contains(name)) continue;
    Vector seen{value};
    for (const PlanRecord& each : records) {
      if (each.features.values.contains(name)) seen.push_back(each.features.values.at(name));
    }
    const double span = std::ranges::max(seen) - std::ranges::min(seen);
    if (span > 0) squares.push_back(std::pow((value - record.features.values.at(name)) / span, 2));
  }
  return squares.empty() ? 0.5 : std::sqrt(mean(squares));
}

}  // namespace

std::vector<std::map<PlatformKind, double>> seconds_by_kind(const Plan& plan,
                                                            const std::vector<Values>& inputs) {
  const Domain domain = plan.domain();
  const std::vector<CostCurve> curves =
      fit_curves(domain, plan.probes, plan.variants.size(), &Timing::seconds);
  std::vector<std::map<PlatformKind, double>> all(inputs.size());
  for (size_t variant = 0; variant < curves.size(); ++variant) {
    const Platform* platform = platform_of(plan.settings, plan.variants[variant]);
    for (size_t index = 0; platform != nullptr && index < inputs.size(); ++index) {
      double& least = all[index].emplace(platform->kind, HUGE_VAL).first->second;
      least = std::min(least, std::exp(curves[variant].mean(domain.coordinates(inputs[index]))));
    }
  }
  return all;
}

PlatformForecaster::PlatformForecaster(const std::vector<PlanRecord>& records, const Features& features,
                                       const Processor& processor, PlatformKind baseline)
    : baseline_(baseline) {
  for (const PlanRecord& record : records) {
    const Processor& theirs = record.plan.processor;
    std::map<PlatformKind, std::vector<std::pair<double, double>>> points;
    for (const auto& times : seconds_by_kind(record.plan, record.plan.domain().draw(points_of_a_line, 1))) {
      for (const auto& [kind, time] : times) {
        if (times.contains(baseline)) points[kind].emplace_back(times.at(baseline), time);
      }
    }
    const double weight = std::exp(-8 * distance(features, record, records)) *
                          (theirs.cores == processor.cores ? 1 : another_machine) *
                          (theirs.type() == processor.type() ? 1 : another_machine);
    for (const auto& [kind, own] : points) {
      // A GPU's times say nothing about OpenCL on the processor, and the reverse.
      const bool on_device = kind == PlatformKind::opencl || kind == PlatformKind::cuda;
      if (on_device && theirs.accelerators.empty() != processor.accelerators.empty()) continue;
      const auto [fixed, slope] = fit_line(own);
      opinions_[kind].push_back({fixed, slope, weight});
    }
  }
}

std::map<PlatformKind, PlatformForecast> PlatformForecaster::forecast(double baseline_seconds) const {
  std::map<PlatformKind, PlatformForecast> forecasts;
  for (const auto& [kind, own] : opinions_) {
    double sum = 0;
    double weights = 0;
    for (const auto& [fixed, slope, weight] : own) {
      sum -= weight * std::log(fixed / baseline_seconds + slope);
      weights += weight;
    }
    forecasts[kind] = {std::exp(sum / weights), own.size()};
  }
  forecasts[baseline_].speedup = 1;
  return forecasts;
}

}  // namespace autobuild
