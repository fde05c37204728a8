#include "selector/evaluation/tally.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace autobuild {
namespace {

constexpr size_t resamples = 2000;
constexpr size_t fewest_families = 5;

struct Cluster {
  double sum = 0;
  double count = 0;

  void add(const Cluster& other) {
    sum += other.sum;
    count += other.count;
  }
  double speedup() const { return std::exp(sum / count); }
};

}  // namespace

size_t Tally::programs() const {
  size_t count = 0;
  for (const auto& [family, programs] : gains_) count += programs.size();
  return count;
}

Estimate Tally::speedup() const {
  std::vector<Cluster> clusters;
  Cluster all;
  for (const auto& [family, programs] : gains_) {
    bool first = true;
    for (const auto& [program, gains] : programs) {
      if (first || gains_.size() < fewest_families) clusters.emplace_back();
      first = false;
      clusters.back().add({mean(gains), 1});
      all.add({mean(gains), 1});
    }
  }
  std::mt19937_64 random(1);
  Vector speedups(resamples);
  for (double& speedup : speedups) {
    Cluster drawn;
    for (size_t draw = 0; draw < clusters.size(); ++draw) drawn.add(clusters[random() % clusters.size()]);
    speedup = drawn.speedup();
  }
  std::ranges::sort(speedups);
  return {all.speedup(), speedups[resamples / 40], speedups[resamples - 1 - resamples / 40]};
}

}  // namespace autobuild
