#include "cli/evaluation_table.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/text.hpp"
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
  fmt::print("  {:<25}{:>9}{:>10}{:>11}{:>12}  {}\n", "", "programs", "features", "training", "prediction",
             "readable");
  for (const MethodResult& method : evaluation.methods) {
    fmt::print("  {:<25}{:>9}{:>10.1f}{:>11}{:>12}  {}\n", method.name, method.programs, method.features,
               format_time(Seconds(method.training_seconds)), format_time(Seconds(method.prediction_seconds)),
               method.readable);
  }
}

}  // namespace autobuild
