#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "predictor/predict.hpp"
#include "support/error.hpp"
#include "support/text/sizes.hpp"

namespace autobuild {
namespace {

struct PredictArguments {
  bool json = false;
  ProjectArguments project;
  Words inputs;
  std::string processor;
  std::optional<std::string> memory;
  uint64_t seed = 1;
};

std::string time_text(double seconds) {
  if (seconds > 2 * 86400) return fmt::format("{:.3g} days", seconds / 86400);
  return seconds < 120 ? format_time(Seconds(seconds)) : format_duration(Seconds(seconds));
}

std::vector<std::pair<std::string, double>> named_parts(const TimeParts& parts) {
  return {{"compute", parts.compute},
          {"cache_misses", parts.cache_misses},
          {"page_faults", parts.page_faults},
          {"disk", parts.disk},
          {"synchronisation", parts.synchronisation}};
}

Json forecast_fields(const VariantForecast& each) {
  const TimeForecast& time = each.time;
  Json json{{"variant", each.variant},
            {"seconds", {{"estimate", time.parts.total()}, {"low", time.low}, {"high", time.high}}},
            {"straight_line_seconds", time.straight_line},
            {"peak_bytes", time.demand.peak_bytes},
            {"outgrows_memory", time.outgrows_memory},
            {"reads_cold", time.reads_cold}};
  for (const auto& [name, seconds] : named_parts(time.parts)) json["parts"][name] = seconds;
  for (const SmallRun& run : each.small.runs)
    json["runs"].push_back({{"size", run.demand.size},
                            {"seconds", run.seconds},
                            {"instructions", run.demand.locality.instructions}});
  return json;
}

void print_forecast_of(const VariantForecast& each, const RunTimePrediction& result) {
  const TimeForecast& time = each.time;
  if (result.variants.size() > 1)
    print_section("Variant",
                  {fmt::format("{}: {} ({} to {})", printable(describe(each.variant)),
                               time_text(time.parts.total()), time_text(time.low), time_text(time.high))});
  Words parts;
  for (const auto& [name, seconds] : named_parts(time.parts)) {
    const double share = seconds / time.parts.total();
    parts.push_back(fmt::format("{:3.0f}%  {:<16} {}", 100 * share, replace_all(name, "_", " "),
                                share >= 0.0005 ? time_text(seconds) : ""));
  }
  print_section("Parts", parts);
  print_section(
      "Memory",
      {fmt::format("{} of {}{}", format_size(time.demand.peak_bytes),
                   format_size(result.scenario.machine.memory_bytes),
                   time.outgrows_memory ? "; it does not fit, and without swap it would be killed"
                   : time.reads_cold    ? "; its files do not fit beside that, so they come from the disk"
                                        : "")});
  const SmallRun& last = each.small.runs.back();
  print_section("From", {fmt::format("{}, up to {} = {} ({})", counted(each.small.runs.size(), "size"),
                                     result.unit, number_text(last.demand.size), time_text(last.seconds))});
  fmt::print("\n");
}

void print_prediction(const RunTimePrediction& result) {
  const VariantForecast& best = result.variants.front();
  Values asked = result.input;
  asked[result.unit] = number_text(result.scenario.size);
  if (result.scenario.threads > 0) asked["threads"] = number_text(result.scenario.threads);
  fmt::print("\nAbout {} (90% interval {} to {}){} on {}.\n", time_text(best.time.parts.total()),
             time_text(best.time.low), time_text(best.time.high),
             asked.empty() ? "" : " for " + printable(describe(asked)),
             printable(result.scenario.machine.processor.type()));
  if (result.variants.size() > 1) {
    const VariantForecast& next = result.variants[1];
    fmt::print("{} is {}fastest, by {:.2f}× over {}.\n", printable(describe(best.variant)),
               best.time.high < next.time.low ? "" : "likely the ",
               next.time.parts.total() / best.time.parts.total(), printable(describe(next.variant)));
  }
  fmt::print("\n");
  for (const VariantForecast& each : result.variants) print_forecast_of(each, result);
  for (const std::string& build : result.builds)
    print_section("Built with", {"the lock's " + printable(build)});
  print_section("Notes", result.notes);
}

int predict_command(const PredictArguments& arguments) {
  PredictOptions options{
      arguments.project.options(), arguments.inputs, arguments.processor, {}, arguments.seed};
  if (arguments.memory) options.memory_bytes = parse_size(*arguments.memory, "--memory");
  if (options.memory_bytes && *options.memory_bytes < 1U << 20U)
    throw UsageError("--memory needs its unit, as in 64GiB");
  const RunTimePrediction result = predict_run_time(options, *std::make_unique<Progress>());
  if (!arguments.json) return print_prediction(result), 0;
  Json document{{"input", result.input},
                {"size", result.scenario.size},
                {"threads", result.scenario.threads > 0 ? Json(result.scenario.threads) : Json()},
                {"processor", result.scenario.machine.processor},
                {"memory_bytes", result.scenario.machine.memory_bytes}};
  document.update(forecast_fields(result.variants.front()));
  for (const VariantForecast& each : result.variants) document["variants"].push_back(forecast_fields(each));
  document["builds"] = result.builds;
  document["notes"] = result.notes;
  print_document(document);
  return 0;
}

}  // namespace

void add_predict_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("predict", "Predict the time of a large run from a few small ones", "n=1e9 threads=16",
                 predict_command);
  command.add_option("inputs", arguments.inputs,
                     "NAME=VALUE for the size, other inputs, variants and threads");
  arguments.project.add_commands(command);
  command
      .add_option("--processor", arguments.processor,
                  "For this measured processor type, or this file of `machine`")
      ->type_name("NAME");
  command.add_option("--memory", arguments.memory, "What the job may use (default: all of the machine's)")
      ->type_name("SIZE");
  arguments.project.add_budget(command, "The most wall time (default: 10m)");
  add_sampler_option(command, arguments.project.sampler);
  arguments.project.workspace.add_to(command);
  add_seed_option(command, arguments.seed);
}

}  // namespace autobuild
