#include "datasets/merging.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

enum class Evidence { untimed, failed, timed, incorrect };

Evidence evidence_of(const Measurement& measurement) {
  switch (measurement.status) {
    case TrialStatus::crashed:
    case TrialStatus::wrong_output:
      return Evidence::incorrect;
    case TrialStatus::build_failed:
    case TrialStatus::timeout:
      return Evidence::failed;
    default:
      return measurement.speedup ? Evidence::timed : Evidence::untimed;
  }
}

// First sets are merged with first sets and second with second, so that the two stay independent.
std::optional<Sets> merge_sets(const std::vector<Measurement>& repeats) {
  std::array<Vector, 2> logs;
  for (const Measurement& repeat : repeats) {
    if (!repeat.sets) continue;
    for (const size_t set : {0, 1}) logs[set].push_back(std::log((*repeat.sets)[set]));
  }
  if (logs[0].empty()) return std::nullopt;
  return Sets{std::exp(mean(logs[0])), std::exp(mean(logs[1]))};
}

Measurement merge_repeats(std::vector<Measurement> repeats) {
  // A row without the baseline's semantics describes a different build, so it is dropped if a row with them
  // exists.
  if (std::ranges::any_of(repeats, &Measurement::keeps_semantics))
    std::erase_if(repeats, std::not_fn(&Measurement::keeps_semantics));
  Measurement merged = *std::ranges::max_element(repeats, {}, evidence_of);
  merged.common = std::ranges::any_of(repeats, &Measurement::common);
  if (repeats.size() == 1 || evidence_of(merged) != Evidence::timed) return merged;
  merged.sets = merge_sets(repeats);
  merged.seconds.clear();
  merged.functions.clear();
  double log_sum = 0;
  double weights = 0;
  double runs = 0;
  for (const Measurement& repeat : repeats) {
    if (evidence_of(repeat) != Evidence::timed) continue;
    const double weight = std::max(repeat.runs, 1);
    log_sum += weight * std::log(*repeat.speedup);
    weights += weight;
    runs += repeat.runs;
    merged.seconds.insert(merged.seconds.end(), repeat.seconds.begin(), repeat.seconds.end());
    merged.functions.insert(merged.functions.end(), repeat.functions.begin(), repeat.functions.end());
    // The shorter builds came from the object cache.
    merged.build_seconds = std::max(merged.build_seconds, repeat.build_seconds);
    if (repeat.status == TrialStatus::ok) merged.status = TrialStatus::ok;
  }
  merged.speedup = std::exp(log_sum / weights);
  merged.runs = static_cast<int>(std::min<double>(runs, std::numeric_limits<int>::max()));
  return merged;
}

}  // namespace

Features merge_features(const std::vector<Features>& profiles) {
  std::map<std::string, Vector> real;
  std::map<std::string, Vector> simulated;
  for (const Features& profile : profiles) {
    for (const auto& [name, value] : profile.values) {
      (profile.simulated.contains(name) ? simulated : real)[name].push_back(value);
    }
  }
  Features merged;
  for (const auto& [name, values] : real) merged.values[name] = median(values);
  for (const auto& [name, values] : simulated) {
    if (merged.values.emplace(name, median(values)).second) merged.simulated.insert(name);
  }
  return merged;
}

std::vector<Measurement> merge_measurements(const std::vector<Measurement>& measurements) {
  std::map<Configuration, std::vector<Measurement>> repeats;
  for (const Measurement& measurement : measurements)
    repeats[measurement.configuration].push_back(measurement);
  std::vector<Measurement> merged;
  for (const Measurement& measurement : measurements) {
    if (const auto node = repeats.extract(measurement.configuration)) {
      merged.push_back(merge_repeats(node.mapped()));
    }
  }
  return merged;
}

}  // namespace autobuild
