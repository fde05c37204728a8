#include "cli/summaries/plan_summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "cli/summaries/tune_summary.hpp"
#include "planner/learn/cost_model.hpp"

namespace autobuild {
namespace {

constexpr size_t drawn_inputs = 500;

// The mean gain over the best single variant, as the cost curves predict it.
std::string gain_line(const Plan& plan) {
  const Domain domain = plan.domain();
  const std::vector<CostCurve> curves = fit_curves(domain, plan.probes, plan.variants.size());
  Vector losses(curves.size());
  for (const Values& input : domain.draw(drawn_inputs, 1)) {
    const Vector place = domain.coordinates(input);
    const double picked = curves[plan.tree.choose(input)].mean(place);
    for (size_t variant = 0; variant < curves.size(); ++variant)
      losses[variant] +=
          (plan.allows(variant, input) ? curves[variant].mean(place) - picked : std::log(3)) / drawn_inputs;
  }
  const auto least = std::ranges::min_element(losses);
  return fmt::format("about {:.2f}× over the best single variant, {}; --test measures that", std::exp(*least),
                     printable(describe(plan.variants[least - losses.begin()])));
}

Words test_lines(const PlanTest& test) {
  return {fmt::format("within 5% of the best variant on {:.1f}% of {}", 100 * test.plan.near_best,
                      counted(test.plan.inputs, "new input")),
          fmt::format("{:.3f}× the total of always picking the best; {} alone takes at least {:.2f}×",
                      test.plan.total, printable(describe(test.single_variant)), test.single.total)};
}

Words reason_lines(const std::map<std::string, std::string>& reasons) {
  Words lines;
  for (const auto& [name, reason] : reasons) lines.push_back(printable(name) + ": " + reason);
  return at_most(lines, 12);
}

// Nothing if there is no lock.
Words build_lines(const PlanResult& result) {
  std::map<std::string, Words> variants_by_build;
  for (const auto& [variant, build] : result.builds) variants_by_build[build].push_back(printable(variant));
  Words lines;
  for (const auto& [build, variants] : variants_by_build) {
    lines.push_back((build.empty() ? "your own flags" : "the lock's " + printable(build)) +
                    (variants_by_build.size() > 1 ? " for " + join(at_most(variants, 4), "; ") : ""));
  }
  return lines.size() == 1 && variants_by_build.contains("") && result.plan.untuned.empty() ? Words() : lines;
}

std::string next_line(const PlanResult& result) {
  Values example;
  for (const Input& input : result.plan.settings.declared.inputs)
    example[input.name] = input.usual.empty() ? result.plan.probes.front().input.at(input.name) : input.usual;
  return std::string(trim("autobuild run " + printable(describe(example))));
}

Json picture_of(const Tree& tree) {
  if (tree.is_leaf()) return {{"variant", tree.variant}};
  return {{"subject", tree.subject},
          {"category", tree.category ? Json(*tree.category) : Json()},
          {"below", tree.below},
          {"branches", {picture_of(tree.branches[0]), picture_of(tree.branches[1])}}};
}

}  // namespace

Summary plan_summary(const PlanResult& result) {
  const Plan& plan = result.plan;
  const size_t used = plan.tree.variants().size();
  Summary summary{.command = "plan",
                  .headline = used > 1 ? fmt::format("{} variants each win somewhere.", used)
                              : plan.variants.size() > 1 ? "One variant will do for every input."
                                                         : "Only one variant is left.",
                  .next = next_line(result)};
  summary.add("Plan", tree_lines(plan.tree, plan.variants));
  if (result.test) summary.add("Tested", test_lines(*result.test));
  if (!result.test && used > 1) summary.add("Gain", {gain_line(plan)});
  Words shares;
  for (const auto& [variant, value, values, balance, equal_cost] : result.sharings) {
    shares.push_back(
        fmt::format("{}={}{}: {:.2f}× over equal shares, {} in {} runs", variant, value,
                    values.empty() ? "" : " with " + printable(describe(values)), equal_cost / balance.cost,
                    balance.confirmed ? "fitted and confirmed" : "the best tried", balance.runs));
  }
  summary.add("Balance", shares);
  summary.add("Built with", build_lines(result));
  Words measured{
      fmt::format("{} in {}", counted(plan.probes.size(), "input"), format_duration(result.elapsed))};
  if (result.out_of_time)
    measured.emplace_back("the budget ended before the plan had settled; a larger one would sharpen it");
  if (plan.settings.sample) {
    measured.push_back(
        fmt::format("on samples, and then the two best variants on the full input for {} of them{}",
                    plan.probes.size() - std::min(plan.probes.size(), result.unconfirmed.size()),
                    result.unconfirmed.empty() ? "" : "; a larger --budget would reach the rest"));
  }
  summary.add("Measured", measured);
  summary.add("Verified", {verified_line(result.coverage)});
  Words unchecked;
  for (const Values& input : result.unchecked) unchecked.push_back(printable(describe(input)));
  if (!unchecked.empty())
    summary.add("Unchecked", {"no second variant finished in time on " + join(at_most(unchecked, 3), "; ")});
  summary.add("Masked", at_most(result.coverage.masked, 6));
  summary.add("Rejected", reason_lines(result.rejected));
  summary.add("Skipped", reason_lines(result.skipped));
  summary.add("Written", {fmt::format("{}, for {}", plan_file, printable(machine_name(plan.processor)))});
  return summary;
}

Json plan_document(const PlanResult& result) {
  const Json plan = result.plan;
  Json balances = Json::array();
  for (const auto& [variant, value, values, balance, equal_cost] : result.sharings) {
    balances.push_back({{"variant", variant},
                        {"value", value},
                        {"with", values},
                        {"runs", balance.runs},
                        {"confirmed", balance.confirmed},
                        {"over_equal_shares", equal_cost / balance.cost}});
  }
  Json test;
  if (result.test) {
    test = result.test->plan;
    test["best_single"] = result.test->single;
    test["best_single"]["variant"] = result.test->single_variant;
  }
  return {{"status", "planned"},
          {"tree", plan["tree"]},
          {"variants", plan["variants"]},
          {"inputs", result.plan.probes.size()},
          {"measurements", plan["measurements"]},
          {"expected_loss", result.expected_loss},
          {"settled", !result.out_of_time},
          {"balances", balances},
          {"builds", result.builds},
          {"rejected", result.rejected},
          {"unchecked", result.unchecked},
          {"unconfirmed", result.unconfirmed},
          {"skipped", result.skipped},
          {"test", test},
          {"processor", result.plan.processor},
          {"seconds", result.elapsed.count()},
          {"next", next_line(result)}};
}

Json plan_picture(const Plan& plan) {
  Json picture{{"processor", plan.processor},
               {"lines", tree_lines(plan.tree, plan.variants)},
               {"tree", picture_of(plan.tree)},
               {"axes", Json::array()},
               {"in_seconds", !plan.settings.metric}};
  for (const Values& variant : plan.variants) picture["variants"].push_back(describe(variant));
  const Domain domain = plan.domain();
  for (const auto& [name, range, categories] : domain.axes()) {
    picture["axes"].push_back(
        range ? Json{{"name", name}, {"min", range->min}, {"max", range->max}, {"log", range->logarithmic}}
              : Json{{"name", name}, {"categories", categories}});
  }
  for (const auto& [input, timings] : plan.probes) {
    Json& probe = picture["probes"].emplace_back(Json{{"input", input}});
    for (const auto& [variant, timing] : timings)
      probe["timings"].push_back({{"variant", variant}, {"cost", timing.cost}, {"stopped", timing.stopped}});
  }
  return picture;
}

}  // namespace autobuild
