#include "measure/timing/drift.hpp"

#include <algorithm>

namespace autobuild {
namespace {

constexpr int passes = 5;
constexpr size_t reach = 6;

std::map<TrialId, double> typical_costs(std::span<const TimedRun> runs, const Vector& drift) {
  std::map<TrialId, Vector> samples;
  for (size_t run = 0; run < runs.size(); ++run)
    samples[runs[run].id].push_back(runs[run].log_cost - drift[run]);
  std::map<TrialId, double> costs;
  for (const auto& [id, sample] : samples) costs[id] = hodges_lehmann(sample);
  return costs;
}

// For each run, the weighted mean of its neighbours' residuals. The weight halves with each step away.
Vector neighbours_of(const Vector& residuals) {
  Vector means(residuals.size());
  for (size_t run = 0; run < residuals.size(); ++run) {
    double weights = 0;
    for (size_t other = run - std::min(run, reach); other < std::min(run + reach + 1, residuals.size());
         ++other) {
      if (other == run) continue;
      const double weight = std::exp2(-std::abs(static_cast<double>(other) - static_cast<double>(run)));
      means[run] += weight * residuals[other];
      weights += weight;
    }
    if (weights > 0) means[run] /= weights;
  }
  return means;
}

}  // namespace

std::map<TrialId, double> costs_without_drift(std::span<const TimedRun> runs) {
  Vector drift(runs.size());
  for (int pass = 0; pass < passes; ++pass) {
    const std::map<TrialId, double> costs = typical_costs(runs, drift);
    Vector residuals;
    for (const TimedRun& run : runs) residuals.push_back(run.log_cost - costs.at(run.id));
    drift = neighbours_of(residuals);
    // The correction is scaled by how well the neighbours predict a run. With long runs they do not, and
    // nothing is removed.
    const double spread = dot(drift, drift);
    const double trust = spread > 0 ? std::clamp(dot(drift, residuals) / spread, 0.0, 1.0) : 0;
    for (double& each : drift) each *= trust;
  }
  return typical_costs(runs, drift);
}

}  // namespace autobuild
