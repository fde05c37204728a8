#include "tuner/collect/configuration_choice.hpp"

#include <algorithm>
#include <iterator>
#include <random>

#include "compilers/options/toolchain_space.hpp"
#include "support/files/hash.hpp"
#include "support/numeric/statistics.hpp"
#include "tuner/search/opening.hpp"

namespace autobuild {
namespace {

// A configuration that is close to a measured one teaches less. Its uncertainty counts in full only if it
// differs from every measured one in at least this many choices.
constexpr size_t far_apart = 3;

size_t differences(const Configuration& one, const Configuration& other) {
  std::vector<std::pair<std::string, double>> columns;
  std::ranges::set_symmetric_difference(encode(one), encode(other), std::back_inserter(columns));
  return columns.size();
}

}  // namespace

std::vector<Configuration> common_configurations(std::vector<Configuration> space, size_t count) {
  const auto order = [](const Configuration& configuration) {
    Configuration any_version = configuration;
    any_version.toolchain = name_of(configuration.family());
    return std::pair(!is_standard_recipe(configuration), hash_of(describe(any_version)));
  };
  std::ranges::sort(space, {}, order);
  // The families take turns, though Clang has more options.
  std::map<Family, int> taken;
  std::multimap<int, Configuration> by_turn;
  for (const Configuration& configuration : space)
    by_turn.emplace(taken[configuration.family()]++, configuration);
  std::vector<Configuration> chosen;
  for (const auto& [turn, configuration] : by_turn) {
    if (chosen.size() < count) chosen.push_back(configuration);
  }
  return chosen;
}

std::vector<Configuration> least_certain(const std::vector<Configuration>& space,
                                         const std::vector<Prediction>& predictions,
                                         std::vector<Configuration> measured, size_t count) {
  std::vector<Configuration> chosen;
  while (chosen.size() < count) {
    const Configuration* best = nullptr;
    double most = -1;
    for (size_t index = 0; index < space.size(); ++index) {
      size_t distance = far_apart;
      for (const Configuration& each : measured)
        distance = std::min(distance, differences(space[index], each));
      const double doubt = predictions[index].uncertainty * static_cast<double>(distance);
      if (distance == 0 || doubt <= most) continue;
      best = &space[index];
      most = doubt;
    }
    if (best == nullptr) break;
    chosen.push_back(*best);
    measured.push_back(*best);
  }
  return chosen;
}

std::vector<Configuration> with_refinements(const ToolchainSpaces& spaces,
                                            const std::vector<Configuration>& measured, size_t count,
                                            uint64_t seed) {
  std::vector<Configuration> recipes = measured;
  std::erase_if(recipes,
                [](const Configuration& each) { return !is_standard_recipe(each) || !each.has("target"); });
  std::mt19937_64 random(seed);
  std::vector<Configuration> chosen;
  if (count > 0 && !recipes.empty()) {
    if (const Configuration first = with_best_heap(recipes.front(), spaces); first != recipes.front())
      chosen.push_back(first);
  }
  // A draw may give nothing new, as when the recipe makes its refinement pointless.
  for (size_t draw = 0; draw < 20 * count && chosen.size() < count && !recipes.empty(); ++draw) {
    Configuration refined = recipes[draw % recipes.size()];
    const ToolchainSpace& space = spaces.at(refined.toolchain);
    Vector weights;
    for (const OptionRow& row : space.rows())
      weights.push_back(row.use == Use::refinement ? row.prior.spread + std::max(row.prior.mean, 0.0) : 0);
    if (mean(weights) == 0) continue;
    for (int left = std::uniform_int_distribution(1, 2)(random); left > 0; --left) {
      const OptionRow& row =
          space.rows()[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random)];
      refined = space.apply(refined, {row.option, row.value, ""});
    }
    if (refined.is_general() && !is_among(refined, measured) && !is_among(refined, chosen))
      chosen.push_back(refined);
  }
  return chosen;
}

}  // namespace autobuild
