#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "planner/run/running.hpp"

namespace autobuild {
namespace {

struct RunArguments {
  static constexpr bool runs_users_command = true;
  bool json = false;
  ProjectArguments project;
  Words inputs;
  bool explore = false;
  bool dry_run = false;
  bool rebuild = false;
  std::string end = "host";
};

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

int run_command(const RunArguments& arguments) {
  const RunOptions options{arguments.project.options(find_plan_folder()), arguments.inputs, arguments.end,
                           arguments.explore, arguments.rebuild};
  const Decision decision = choose_variant(options, tell);
  if (!arguments.dry_run && !arguments.json) return run_variant(options, decision, tell);
  show_decision(decision, arguments.json);
  return 0;
}

}  // namespace

void add_run_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("run", "Run the plan's variant for an input: run n=5000", "n=5000", run_command);
  command.add_option("inputs", arguments.inputs, "NAME=VALUE for each input");
  command.add_flag("--explore", arguments.explore,
                   "Now and then run a variant that is nearly as fast, to keep its timings current");
  command.add_flag("--dry-run", arguments.dry_run, "Only say what would run; --json implies it");
  command.add_flag("--rebuild", arguments.rebuild, "Build the variant again, though no source has changed");
  command.add_option("--end", arguments.end, "Where a chain of calls must leave its data (default: host)")
      ->type_name("PLACE");
  arguments.project.workspace.add_to(command);
}

}  // namespace autobuild
