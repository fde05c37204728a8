#include "tuner/search/opening.hpp"

namespace autobuild {

Words leading_toolchains(const std::vector<Pick>& ranked) {
  Words toolchains;
  std::set<Family> families;
  for (const Pick& pick : ranked) {
    if (families.insert(pick.configuration.family()).second)
      toolchains.push_back(pick.configuration.toolchain);
  }
  return toolchains;
}

Configuration with_best_heap(const Configuration& configuration, const ToolchainSpaces& spaces) {
  const ToolchainSpace& space = spaces.at(configuration.toolchain);
  const OptionRow* best = nullptr;
  for (const OptionRow& row : space.rows()) {
    if (row.option == "heap" && (best == nullptr || row.prior.mean > best->prior.mean)) best = &row;
  }
  return best != nullptr ? space.apply(configuration, {best->option, best->value, ""}) : configuration;
}

Opening opening_for(const ToolchainSpaces& spaces, const std::vector<Pick>& ranked, bool compares_files) {
  const Words toolchains = leading_toolchains(ranked);
  Opening opening;
  std::set<Configuration> taken;
  const auto add = [&](std::vector<Pick>& picks, const Pick& pick) {
    if (taken.insert(pick.configuration).second) picks.push_back(pick);
  };
  // Each compiler's -O3 for this processor, with as many of these options as it offers.
  const auto add_native = [&](std::vector<Pick>& picks, Options options) {
    options.insert({{"level", "O3"}, {"target", "host"}});
    for (const std::string& toolchain : toolchains) {
      const auto found = std::ranges::find(ranked, spaces.at(toolchain).settle({toolchain, options, {}}),
                                           &Pick::configuration);
      if (found != ranked.end()) add(picks, *found);
    }
  };
  add_native(opening.first, {{"lto", "on"}, {"pgo", "on"}});
  if (!ranked.empty()) add(opening.first, ranked.front());
  if (compares_files) add_native(opening.first, {{"pgo", "on"}});
  add_native(opening.later, {});
  add_native(opening.later, {{"polly", "on"}});
  for (size_t index = 1; index < std::min(network_picks, ranked.size()); ++index) {
    Pick pick = ranked[index];
    pick.configuration = with_best_heap(pick.configuration, spaces);
    add(opening.later, pick);
  }
  std::vector<Pick> recipes = ranked;
  std::ranges::stable_sort(recipes, std::greater(), &Pick::predicted);
  for (const Pick& pick : recipes) {
    if (is_standard_recipe(pick.configuration) && is_among(pick.configuration.toolchain, toolchains))
      add(opening.later, pick);
  }
  return opening;
}

}  // namespace autobuild
