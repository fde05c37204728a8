#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/plan_summary.hpp"
#include "cli/progress.hpp"
#include "planner/comparison.hpp"
#include "planner/running.hpp"

namespace autobuild {
namespace {

void show_decision(const Decision& decision, bool json) {
  const std::vector<Values>& variants = decision.plan.variants;
  Json document{{"variant", variants[decision.variant]}, {"input", decision.input}, {"chain", nullptr}};
  Words lines{printable(describe(variants[decision.variant]), 400)};
  if (const std::optional<Chain>& chain = decision.chain) {
    lines.clear();
    for (const auto& [call, place, variant, cost] : chain->steps) {
      document["chain"]["steps"].push_back(
          {{"call", call}, {"place", place}, {"variant", variants[variant]}, {"cost", cost}});
      lines.push_back(printable(fmt::format("{}: {}, with the data on the {} ({:.3g})", call,
                                            describe(variants[variant]), place, cost),
                                400));
    }
    document["chain"].update({{"delivery", chain->delivery}, {"total", chain->total()}});
    lines.push_back(
        fmt::format("in all {:.3g}, of which {:.3g} to deliver the result", chain->total(), chain->delivery));
  }
  json ? print_document(document) : fmt::print("{}\n", join(lines, "\n"));
}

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

}  // namespace

int plan_command(const Arguments& arguments) {
  PlanOptions options{.project = project_options(arguments),
                      .test_inputs = static_cast<size_t>(arguments.test_inputs),
                      .seed = arguments.seed};
  options.most_inputs = arguments.trials.value_or(options.most_inputs);
  const PlanResult result = make_plan(options, *std::make_unique<Progress>());
  arguments.json ? print_document(plan_document(result)) : print_summary(plan_summary(result));
  return 0;
}

int run_command(const Arguments& arguments) {
  const RunOptions options{project_options(arguments), arguments.paths, arguments.end, arguments.explore,
                           arguments.rebuild};
  const Decision decision = choose_variant(options, tell);
  if (!arguments.dry_run && !arguments.json) return run_variant(options, decision, tell);
  show_decision(decision, arguments.json);
  return 0;
}

int eval_plans_command(const Arguments& arguments) {
  std::vector<fs::path> sources(arguments.paths.begin(), arguments.paths.end());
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

}  // namespace autobuild
