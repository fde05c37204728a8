#include "tuner/search/suspects.hpp"

#include <algorithm>

namespace autobuild {
namespace {

using Blamed = std::set<std::string>;

Blamed blamable_in(const Configuration& configuration) {
  Blamed parts{configuration.toolchain};
  for (const auto& [option, value, file] : configuration.choices()) {
    if (option == "level") continue;
    const std::string name = configuration.toolchain + " " + option;
    parts.insert({name, name + "=" + value});
  }
  return parts;
}

}  // namespace

Suspects::Suspects(const std::vector<Observation>& observations) {
  Blamed cleared;
  for (const Observation& each : observations) {
    if (each.gain) cleared.merge(blamable_in(each.configuration));
  }
  std::vector<Blamed> all;
  for (const Observation& each : observations) {
    Blamed parts = each.gain ? Blamed() : blamable_in(each.configuration);
    std::erase_if(parts, [&](const std::string& part) { return cleared.contains(part); });
    if (!parts.empty()) all.push_back(parts);
  }
  for (const Blamed& failure : all) {
    const auto explains = [&](const Blamed& other) {
      return other.size() < failure.size() && std::ranges::includes(failure, other);
    };
    if (std::ranges::none_of(all, explains)) failures_.push_back(failure);
  }
}

double Suspects::chance_of_working(const Configuration& configuration) const {
  const Blamed parts = failures_.empty() ? Blamed() : blamable_in(configuration);
  double chance = 1;
  for (const Blamed& suspects : failures_) {
    const auto shared =
        std::ranges::count_if(suspects, [&](const std::string& each) { return parts.contains(each); });
    chance *= 1 - 0.95 * static_cast<double>(shared) / static_cast<double>(suspects.size());
  }
  return chance;
}

}  // namespace autobuild
