#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/platform_advice.hpp"
#include "cli/progress.hpp"
#include "planner/running.hpp"
#include "support/sizes.hpp"
#include "tuner/lock.hpp"
#include "tuner/ranking.hpp"

namespace autobuild {
namespace {

constexpr size_t hot_functions_shown = 8;
constexpr size_t reasons_shown = 2;
constexpr double least_reason = 0.002;

Survey survey(const Arguments& arguments, size_t picks) {
  ProjectOptions project = project_options(arguments);
  const Values given = parse_assignments(arguments.paths, project.settings.declared.inputs, false);
  for (Input& input : project.settings.declared.inputs) {
    if (given.contains(input.name)) input.usual = given.at(input.name);
  }
  return survey_project(project, arguments.model.empty() ? default_model() : fs::path(arguments.model),
                        arguments.processor, picks, *std::make_unique<Progress>());
}

std::string use_of(const std::string& feature, const ModelInfo& model) {
  if (is_among(feature, model.kept)) return "kept";
  return model.dropped.contains(feature) ? model.dropped.at(feature) : "not in the training data";
}

Json common_fields(const Survey& survey) {
  const std::string stand_in = survey.model.stand_in_for(survey.processor);
  return {{"processor", survey.processor},
          {"nearest_processor", stand_in.empty() ? Json() : Json(stand_in)},
          {"similar_programs", survey.similar},
          {"counters", counters_document(survey.profile)},
          {"selected", features_in_use(survey.profile.features, survey.model)}};
}

void print_sources(const Survey& survey) {
  Words lines{join(survey.profile.sources, ", ")};
  for (const auto& [source, reason] : survey.profile.missing)
    lines.push_back(fmt::format("without {}: {}", source, reason));
  print_section("Sources", lines);
  print_section("Model", {fmt::format("trained on {}; this program has {} of its {}",
                                      counted(survey.model.programs, "program"),
                                      features_in_use(survey.profile.features, survey.model).size(),
                                      counted(survey.model.kept.size(), "selected feature"))});
  Words similar = survey.similar;
  for (std::string& name : similar) name = printable(name);
  if (!similar.empty()) print_section("Most like", {join(similar, ", ")});
  const std::string stand_in = survey.model.stand_in_for(survey.processor);
  print_section(
      "Processor",
      {survey.processor.type() +
       (stand_in.empty() ? ""
                         : " (the model has no rows for it, and goes by the nearest, " + stand_in + ")")});
}

// The features that move the pick by a visible amount, the strongest first.
Words reason_lines(const Pick& pick, const Features& features) {
  std::multimap<double, std::string, std::greater<>> by_size;
  for (const auto& [name, part] : pick.reasons) {
    if (std::abs(part) >= least_reason) by_size.emplace(std::abs(part), name);
  }
  Words lines;
  for (const auto& [size, name] : by_size) {
    if (lines.size() == reasons_shown) break;
    const FeatureSpec* feature = find_feature(name);
    lines.push_back(fmt::format("{:>+8.1f}% for {} = {:.3g} ({})", 100 * std::expm1(pick.reasons.at(name)),
                                name, features.values.at(name),
                                feature != nullptr ? feature->meaning : "unknown"));
  }
  return lines;
}

Json locality_document(const Locality& locality, uint64_t cache_bytes) {
  if (locality.accesses == 0) return {};
  Json document{{"accesses", locality.accesses}, {"footprint_bytes", locality.footprint()}};
  if (cache_bytes > 0) document["miss_ratio"] = locality.miss_ratio(static_cast<double>(cache_bytes));
  for (uint64_t bytes = 4096; bytes <= 1U << 30U; bytes *= 2)
    document["curve"].push_back(
        {{"cache_bytes", bytes}, {"miss_ratio", locality.miss_ratio(static_cast<double>(bytes))}});
  return document;
}

void print_limits(const Survey& survey, uint64_t cache_bytes) {
  const Profile& profile = survey.profile;
  Words misses;
  for (const uint64_t bytes : std::set{survey.processor.l1d_bytes, survey.processor.l2_bytes,
                                       survey.processor.l3_bytes, cache_bytes}) {
    const auto size = static_cast<double>(bytes);
    if (bytes > 0 && profile.locality.accesses > 0)
      misses.push_back(fmt::format("{:6.2f}% of the accesses, in a cache of {}",
                                   100 * profile.locality.miss_ratio(size), format_size(size)));
  }
  print_section("Misses", misses);
  if (!profile.bound)
    return print_section("Bound by", {"unknown until `autobuild machine` has measured this processor type"});
  const auto spoken = [](const std::string& name) { return name == "io" ? "I/O" : name; };
  Words shares;
  for (const auto& [name, share] : profile.bound->shares)
    shares.push_back(fmt::format("{} {:.0f}%", spoken(name), 100 * share));
  print_section("Bound by",
                {spoken(profile.bound->name), "(estimated shares of the time: " + join(shares, ", ") + ")"});
}

}  // namespace

int profile_command(const Arguments& arguments) {
  const uint64_t cache_bytes = arguments.cache ? parse_size(*arguments.cache, "--cache") : 0;
  Survey result = survey(arguments, 0);
  const auto& values = result.profile.features.values;
  std::vector<HotFunction>& functions = result.profile.functions;
  functions.resize(std::min(functions.size(), hot_functions_shown));
  if (arguments.json) {
    Json document = common_fields(result);
    document["features"] = values;
    document["locality"] = locality_document(result.profile.locality, cache_bytes);
    const std::optional<Bound>& bound = result.profile.bound;
    document["bound"] = bound ? Json{{"by", bound->name}, {"shares", bound->shares}} : Json();
    document["dropped"] = result.model.dropped;
    document["functions"] = Json::array();
    for (const HotFunction& each : functions)
      document["functions"].push_back({{"name", each.name}, {"file", each.file}, {"share", each.share}});
    print_document(document);
    return 0;
  }
  fmt::print("\n  {:<44} {:>10}  {}\n", "Feature", "Value", "Selection");
  for (const FeatureSpec& feature : feature_schema()) {
    const std::string name(feature.name);
    const bool kept = is_among(name, result.model.kept);
    if (!values.contains(name) && !kept) continue;
    fmt::print("{} {:<44} {:>10}  {}{}\n", kept ? '*' : ' ', name,
               values.contains(name) ? fmt::format("{:.4g}", values.at(name)) : "missing",
               use_of(name, result.model), kept ? fmt::format(": {}", feature.meaning) : "");
  }
  fmt::print("\n");
  Words hot;
  for (const HotFunction& each : functions) {
    if (each.share >= 0.005)
      hot.push_back(fmt::format("{:3.0f}%  {}  ({})", 100 * each.share, printable(each.name, 70),
                                printable(each.file)));
  }
  print_section("Hot", hot);
  print_limits(result, cache_bytes);
  print_sources(result);
  return 0;
}

int recommend_command(const Arguments& arguments) {
  const Survey result = survey(arguments, arguments.top);
  Json document = common_fields(result);
  if (!arguments.json)
    fmt::print("\nThe network's picks, in the order that tune tries them. None is verified or measured.\n\n");
  for (size_t index = 0; index < result.picks.size(); ++index) {
    const auto& [configuration, gain, uncertainty, reasons] = result.picks[index];
    document["picks"].push_back({{"configuration", configuration},
                                 {"flags", result.flags[index]},
                                 {"predicted", std::exp(gain)},
                                 {"uncertainty", uncertainty},
                                 {"reasons", reasons}});
    if (arguments.json) continue;
    Words lines = flag_lines(result.flags[index], configuration);
    for (std::string& line : lines) line = fmt::format("{:<9} {}", configuration.toolchain, line);
    lines.push_back(fmt::format("{:>8.1f}% uncertainty", 100 * std::expm1(uncertainty)));
    append(lines, reason_lines(result.picks[index], result.profile.features));
    print_section(fmt::format("{}.  {:.2f}×", index + 1, std::exp(gain)), lines);
  }
  document["platforms"] = platform_advice(result);
  if (arguments.json) {
    print_document(document);
  } else {
    fmt::print("\n");
    print_section("Platforms", platform_lines(document["platforms"]));
    print_sources(result);
  }
  return 0;
}

}  // namespace autobuild
