#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/summaries/evaluation_table.hpp"
#include "datasets/store.hpp"
#include "planner/evaluate/comparison.hpp"
#include "selector/training/training.hpp"

namespace autobuild {
namespace {

struct EvalArguments {
  bool json = false;
  Words datasets;
  std::string test;
  bool plans = false;
  uint64_t seed = 1;
};

std::string score_columns(const std::optional<Score>& score) {
  if (!score) return fmt::format("{:30}", "");
  return fmt::format("{:>9.1f}%{:>9.1f}%{:>9.3f}×", 100 * score->regret, 100 * score->near_best,
                     score->total);
}

void print_comparison(const PlanEvaluation& evaluation) {
  const std::string heading = fmt::format("{:>10}{:>10}{:>10}", "regret", "within 5%", "total");
  fmt::print("Against the best variant, on inputs that the learner had not seen (means over {})\n\n",
             counted(evaluation.plans, "plan"));
  fmt::print("  {:<20}{:>30}{:>30}\n  {:<20}{}{}{:>8}{:>10}  readable\n", "", "offline", "online", "",
             heading, heading, "inputs", "learning");
  for (const LearnerResult& each : evaluation.learners) {
    fmt::print("  {:<20}{}{}{:>8.0f}{:>10}  {}\n", each.name, score_columns(each.offline),
               score_columns(each.online), each.measured_inputs,
               each.online ? format_time(Seconds(each.learning_seconds)) : "", each.readable);
  }
  if (!evaluation.ranking) return;
  fmt::print("\nThe first platform for {}, each ranked from the others' plans\n\n  {:<20}{}\n",
             counted(evaluation.ranked_programs, "program"), "", heading);
  fmt::print("  {:<20}{}\n  {:<20}{}\n", "recommend", score_columns(evaluation.ranking), "the baseline's",
             score_columns(evaluation.baseline_platform));
}

int evaluate_plans(const EvalArguments& arguments) {
  std::vector<fs::path> sources(arguments.datasets.begin(), arguments.datasets.end());
  const PlanEvaluation evaluation =
      compare_learners(sources.empty() ? collected_plans() : sources, arguments.seed);
  for (const std::string& warning : evaluation.warnings) tell("warning: " + warning);
  if (!arguments.json) return print_comparison(evaluation), 0;
  Json document{{"plans", evaluation.plans}, {"methods", Json::object()}, {"platforms", nullptr}};
  for (const LearnerResult& each : evaluation.learners) {
    document["methods"][each.name] = {{"offline", each.offline},
                                      {"online", each.online ? Json(*each.online) : Json()},
                                      {"measured_inputs", each.measured_inputs},
                                      {"learning_seconds", each.learning_seconds},
                                      {"readable", each.readable}};
  }
  if (evaluation.ranking)
    document["platforms"] = {{"programs", evaluation.ranked_programs},
                             {"recommend", *evaluation.ranking},
                             {"baseline", *evaluation.baseline_platform}};
  print_document(document);
  return 0;
}

int eval_command(const EvalArguments& arguments) {
  if (arguments.plans) return evaluate_plans(arguments);
  std::vector<fs::path> sources(arguments.datasets.begin(), arguments.datasets.end());
  if (sources.empty()) sources = {shipped_dataset()};
  const Evaluation evaluation = evaluate(sources, arguments.test, arguments.seed);
  for (const std::string& warning : evaluation.warnings) tell("warning: " + warning);
  arguments.json ? print_document(evaluation) : print_evaluation(evaluation);
  return 0;
}

}  // namespace

void add_eval_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("eval", "Compare the network with simpler methods on unseen programs",
                 "rows/ --test other-rows/", eval_command);
  command.add_option("datasets", arguments.datasets, "Files or folders (default: the shipped data)");
  command.add_option("--test", arguments.test, "Score on this dataset, and only train on the others")
      ->type_name("PATH");
  command.add_flag("--plans", arguments.plans, "Compare the learners of plans instead, on collected plans")
      ->excludes("--test");
  add_seed_option(command, arguments.seed);
}

}  // namespace autobuild
