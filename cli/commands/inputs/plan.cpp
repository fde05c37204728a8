#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "cli/summaries/plan_summary.hpp"

namespace autobuild {
namespace {

struct PlanArguments {
  bool json = false;
  ProjectArguments project;
  std::optional<int> trials;
  int test_inputs = 0;
  uint64_t seed = 1;
};

int plan_command(const PlanArguments& arguments) {
  PlanOptions options{.project = arguments.project.options(),
                      .test_inputs = static_cast<size_t>(arguments.test_inputs),
                      .seed = arguments.seed};
  options.most_inputs = arguments.trials;
  const PlanResult result = make_plan(options, *std::make_unique<Progress>());
  arguments.json ? print_document(plan_document(result)) : print_summary(plan_summary(result));
  return 0;
}

}  // namespace

void add_plan_command(Parser& parser) {
  const auto [command, arguments] = parser.add(
      "plan", "Learn which variant and platform is fastest for which input", "--budget 2m", plan_command);
  arguments.project.add_commands(command);
  arguments.project.add_budget(command, "Wall time for it all (default: 10m)");
  command.add_option("--trials", arguments.trials, "The most inputs to measure (default: 50 to 150)")
      ->check(between(1, 200));
  command
      .add_option("--test", arguments.test_inputs,
                  "Then score the plan on so many random inputs, outside the budget")
      ->check(between(0, 1000));
  command.add_option("--sample", arguments.project.sample, "Search on this share of each matrix")
      ->type_name("0.1");
  add_sampler_option(command, arguments.project.sampler);
  arguments.project.add_verification(command);
  arguments.project.workspace.add_to(command);
  add_seed_option(command, arguments.seed);
}

}  // namespace autobuild
