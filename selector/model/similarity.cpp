#include "selector/model/similarity.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace autobuild {

Vector ranks_of(const std::vector<InputScale>& scales, const Features& features) {
  Vector ranks;
  for (const InputScale& scale : scales) ranks.push_back(scale.read(features.values).value_or(0));
  return ranks;
}

std::vector<std::string> nearest_programs(const std::vector<InputScale>& scales, const Features& features,
                                          const std::map<std::string, Vector>& places, size_t count) {
  std::multimap<double, std::string> by_distance;
  for (const auto& [name, place] : places) {
    double distance = 0;
    for (size_t i = 0; i < scales.size(); ++i)
      distance += std::abs(scales[i].read(features.values).value_or(place[i]) - place[i]);
    by_distance.emplace(distance, name);
  }
  std::vector<std::string> names;
  for (const auto& [distance, name] : by_distance) {
    if (names.size() < count) names.push_back(name);
  }
  return names;
}

Processor nearest_processor(const Processor& processor, const std::vector<Processor>& known) {
  return std::ranges::min(known, {}, [&](const Processor& other) {
    std::vector<std::string> unshared;
    std::ranges::set_symmetric_difference(processor.isa, other.isa, std::back_inserter(unshared));
    return std::tuple(processor.vendor != other.vendor, unshared.size(),
                      std::abs(processor.family - other.family), std::abs(processor.model - other.model));
  });
}

}  // namespace autobuild
