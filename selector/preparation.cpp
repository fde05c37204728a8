#include "selector/preparation.hpp"

#include <algorithm>

#include "selector/feature_scorer.hpp"

namespace autobuild {
namespace {

FeatureSelection select_for(const Examples& examples, uint64_t seed) {
  std::vector<FeatureRow> rows;
  for (const Example& example : examples) rows.push_back({example.program, example.features});
  // A small dataset, or one fold of an evaluation, would otherwise lose every feature.
  SelectionRules rules;
  rules.fewest_programs = std::min(rules.fewest_programs, (3 * count_programs(examples) + 3) / 4);
  return select_features(rows, ridge_scorer(examples, seed), rules);
}

}  // namespace

Model prepare_model(const Examples& examples, uint64_t seed) {
  const FeatureSelection selection = select_for(examples, seed);
  Model model{.info = {.kept = selection.kept,
                       .dropped = selection.dropped,
                       .programs = static_cast<int>(count_programs(examples)),
                       .seed = seed},
              .inputs = fit_scales(examples, selection.kept),
              .columns = fit_columns(examples)};
  std::set<std::string> types;
  for (const Example& example : examples) {
    model.info.rows += static_cast<int>(example.gains.size());
    if (types.insert(example.processor.type()).second) model.info.processors.push_back(example.processor);
  }
  return model;
}

}  // namespace autobuild
