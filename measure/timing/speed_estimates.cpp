#include "measure/timing/speed_estimates.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {
namespace {

constexpr int sweeps = 20;

// One step towards Huber's estimate of a location.
class Correction {
 public:
  void add(double residual, double reach, double trust = 1) {
    const double weight = trust * (std::abs(residual) > reach ? reach / std::abs(residual) : 1);
    sum_ += weight * residual;
    weight_ += weight;
  }
  double step() const { return weight_ > 0 ? sum_ / weight_ : 0; }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

}  // namespace

void SpeedEstimates::add(const Round& round) {
  Vector seen;
  for (const auto& [id, cost] : round) {
    if (runs(id) > 0) seen.push_back(cost - costs_[id]);
  }
  slowness_.push_back(!seen.empty() ? median(seen) : slowness_.empty() ? 0 : slowness_.back());
  for (const auto& [id, cost] : round) {
    runs_.resize(std::max<size_t>(runs_.size(), id + 1));
    costs_.resize(runs_.size());
    if (runs_[id]++ == 0) costs_[id] = cost - slowness_.back();
    all_.push_back({slowness_.size() - 1, id, cost});
  }
}

void SpeedEstimates::update(const std::vector<Round>& rounds, double noise, bool interleaved) {
  while (slowness_.size() < rounds.size()) add(rounds[slowness_.size()]);
  const auto residual = [&](const Run& run) { return run.cost - costs_[run.id] - slowness_[run.round]; };
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const double usual = median(slowness_);
    std::vector<Correction> rounds_off(slowness_.size());
    for (const Run& run : all_) {
      // A trial's only run says nothing about the machine, since it fits any slowness.
      if (runs_[run.id] > 1) rounds_off[run.round].add(residual(run), noise);
    }
    for (size_t round = 0; round < slowness_.size(); ++round) {
      if (interleaved) {
        slowness_[round] += rounds_off[round].step();
        continue;
      }
      for (const size_t next : {round - 1, round + 1}) {
        if (next < slowness_.size()) rounds_off[round].add(slowness_[next] - slowness_[round], 0.7 * noise);
      }
      // This pulls the slowness back to its usual value. Without it, each new leader's lucky run would be
      // taken for a machine that grows ever slower.
      rounds_off[round].add(usual - slowness_[round], 0.3 * noise, 2);
      slowness_[round] += rounds_off[round].step();
    }
    std::vector<Correction> trial_corrections(costs_.size());
    for (const Run& run : all_) trial_corrections[run.id].add(residual(run), noise);
    for (size_t id = 0; id < costs_.size(); ++id) costs_[id] += trial_corrections[id].step();
  }
}

}  // namespace autobuild
