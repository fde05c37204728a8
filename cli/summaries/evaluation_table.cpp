#include "cli/summaries/evaluation_table.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/text/text.hpp"
#include "support/time.hpp"

namespace autobuild {
namespace {

void print_estimates(const Evaluation& evaluation, EstimateAt MethodResult::* column, size_t first) {
  fmt::print("  {:<25}", "");
  for (const auto& [picks, estimate] : evaluation.methods.front().speedup)
    fmt::print("{:>20}", counted(picks, "pick"));
  for (size_t index = first; index < evaluation.methods.size(); ++index) {
    fmt::print("\n  {:<25}", evaluation.methods[index].name);
    for (const auto& [picks, each] : evaluation.methods[index].*column)
      fmt::print("{:>20}", fmt::format("{:.3f} ({:.2f}-{:.2f})", each.estimate, each.low, each.high));
  }
  fmt::print("\n\n");
}

void print_by_processor(const Evaluation& evaluation) {
  const auto& types = evaluation.methods.front().by_processor;
  if (types.size() < 2) return;
  fmt::print("On each processor type, at 1 and 5 picks\n\n  {:<25}", "");
  for (const auto& [type, speedups] : types) fmt::print("{:>28}", printable(type));
  for (const MethodResult& method : evaluation.methods) {
    if (!matches_any(method.name, "fixed-list network network/own-processor network/other-processor"))
      continue;
    fmt::print("\n  {:<25}", method.name);
    for (const auto& [type, unused] : types) {
      const auto own = method.by_processor.find(type);
      fmt::print("{:>28}",
                 own == method.by_processor.end()
                     ? ""
                     : fmt::format("{:.3f}  {:.3f}", own->second.at(1).estimate, own->second.at(5).estimate));
    }
  }
  fmt::print("\n\n");
}

}  // namespace

void print_evaluation(const Evaluation& evaluation) {
  fmt::print("Speed-up on {} that the method had not seen (families: {}; {}; 95% intervals)\n\n",
             counted(evaluation.programs, "program"), evaluation.families, counted(evaluation.folds, "fold"));
  print_estimates(evaluation, &MethodResult::speedup, 0);
  fmt::print("  The best of all that was measured gives {:.3f}×.", evaluation.oracle);
  if (evaluation.oracle > 1) {
    fmt::print(
        " Five picks of the network reach {:.0f}% of that, in logarithms.",
        100 * std::log(evaluation.find("network")->speedup.at(5).estimate) / std::log(evaluation.oracle));
  }
  fmt::print("\n\nOver the fixed list, on the same programs\n\n");
  print_estimates(evaluation, &MethodResult::lead, 1);
  print_by_processor(evaluation);
  fmt::print("  {:<25}{:>9}{:>10}{:>11}{:>12}  {}\n", "", "programs", "features", "training", "prediction",
             "readable");
  for (const MethodResult& method : evaluation.methods) {
    fmt::print("  {:<25}{:>9}{:>10.1f}{:>11}{:>12}  {}\n", method.name, method.programs, method.features,
               format_time(Seconds(method.training_seconds)), format_time(Seconds(method.prediction_seconds)),
               method.readable);
  }
}

}  // namespace autobuild
