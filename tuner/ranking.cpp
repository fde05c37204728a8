#include "tuner/ranking.hpp"

namespace autobuild {

std::vector<Pick> rank_configurations(Advisor& advisor, const Features& features, const Processor& processor,
                                      const SearchSpace& search_space, size_t ordered) {
  // The network knows compiler families, not versions. Of two versions, the newer one is more likely to be
  // faster.
  constexpr double age_penalty = 0.04;
  std::vector<Prediction> predictions = advisor.predict(features, processor, search_space.outlines);
  for (size_t index = 0; index < predictions.size(); ++index) {
    if (!search_space.is_outdated(search_space.outlines[index].toolchain)) continue;
    predictions[index].gain -= age_penalty;
    if (auto& interval = predictions[index].interval)
      interval = {interval->low - age_penalty, interval->high - age_penalty};
  }
  std::vector<size_t> order = order_picks(predictions, ordered);
  for (size_t index = 0; index < predictions.size(); ++index) {
    if (!is_among(index, order)) order.push_back(index);
  }
  std::vector<Pick> picks;
  picks.reserve(order.size());
  for (const size_t index : order)
    picks.push_back({search_space.outlines[index], predictions[index].gain, predictions[index].uncertainty,
                     predictions[index].reasons, predictions[index].interval});
  return picks;
}

Words features_in_use(const Features& features, const ModelInfo& model) {
  Words names = model.kept;
  std::erase_if(names, [&](const std::string& name) { return !features.values.contains(name); });
  return names;
}

bool uses_locality(const ModelInfo& model) {
  return std::ranges::any_of(model.kept,
                             [](const std::string& name) { return name.starts_with("locality."); });
}

}  // namespace autobuild
