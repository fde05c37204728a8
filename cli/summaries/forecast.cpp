#include "cli/summaries/forecast.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"

namespace autobuild {
namespace {

Words wrapped(const Words& items) {
  constexpr size_t width = 90;
  Words lines;
  for (const std::string& item : items) {
    if (lines.empty() || lines.back().size() + item.size() + 2 > width) {
      lines.push_back(item);
    } else {
      lines.back() += "  " + item;
    }
  }
  return lines;
}

void print_options(const std::vector<Forecast::Option>& options) {
  std::map<std::string, Words> groups;
  for (const auto& [name, group, flags] : options) {
    Words values;
    for (const auto& [value, spelled] : flags) values.push_back(value);
    groups[group].push_back(printable(describe(Choice{name, join(values, "|"), ""})));
  }
  for (const auto& [group, items] : groups) print_section(group, wrapped(items));
}

}  // namespace

void print_forecast(const Forecast& forecast) {
  for (const auto& [toolchain, options] : forecast.options) {
    fmt::print("\n{}: {}\n", toolchain, counted(options.size(), "option"));
    print_options(options);
  }
  fmt::print("\nA budget of {} buys about {}, and a confirmation on up to {} pairs of runs.\n\n",
             format_duration(forecast.budget), counted(forecast.trials, "trial"), forecast.pairs);
  print_section(
      "Costs",
      {fmt::format(
          "{} to build and {} to run; {}", format_time(forecast.costs.build), format_time(forecast.costs.run),
          forecast.parallel_builds > 1 ? fmt::format("up to {} builds side by side", forecast.parallel_builds)
                                       : "one build at a time")});
  Words lines;
  for (const auto& [name, fraction, purpose] : forecast.plan)
    lines.push_back(fmt::format("{:>8}  {}", format_duration(fraction * forecast.budget), purpose));
  lines.emplace_back("(each is the most that its step may take; the trials get the rest)");
  print_section("Budget", lines);
  lines.clear();
  for (const Pick& pick : forecast.first_picks) lines.push_back(describe(pick.configuration));
  print_section("First", lines);
  lines.clear();
  for (const auto& [file, share] : forecast.hot_files)
    lines.push_back(fmt::format("{} ({:.0f}%)", printable(file), 100 * share));
  print_section("Hot files", wrapped(lines));
  lines.clear();
  for (const auto& [option, effects] : forecast.withheld)
    lines.push_back(fmt::format("{}: it can change {}", option, join(effects, "; ")));
  if (!lines.empty())
    lines.emplace_back(
        R"((name any of these in "flags.allow" to have it tried; for rounding, a tolerance is enough))");
  for (const auto& [name, reason] : forecast.dropped) lines.push_back(name + ": " + reason);
  print_section("Left out", lines);
  fmt::print(
      "\nNothing was tried. --json shows each option's flags. Next: the same command without --dry-run\n");
}

Json forecast_document(const Forecast& forecast) {
  Json space = Json::object();
  for (const auto& [toolchain, options] : forecast.options) {
    for (const auto& [name, group, flags] : options)
      space[toolchain][name] = {{"group", group}, {"flags", flags}};
  }
  Json picks = Json::array();
  for (const Pick& pick : forecast.first_picks) picks.push_back(pick.configuration);
  Json plan;
  for (const auto& [name, fraction, purpose] : forecast.plan)
    plan[std::string(name)] = fraction * forecast.budget.count();
  return {{"status", "dry-run"},
          {"budget_plan", plan},
          {"space", space},
          {"outlines", forecast.outlines},
          {"hot_files", forecast.hot_files},
          {"first_picks", picks},
          {"withheld", forecast.withheld},
          {"dropped", forecast.dropped},
          {"expected",
           {{"trials", forecast.trials}, {"pairs", forecast.pairs}, {"lanes", forecast.parallel_builds}}},
          {"seconds",
           {{"budget", forecast.budget.count()},
            {"build", forecast.costs.build.count()},
            {"run", forecast.costs.run.count()}}}};
}

}  // namespace autobuild
