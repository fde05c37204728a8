#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "cli/summaries/survey_summary.hpp"
#include "support/text/sizes.hpp"

namespace autobuild {
namespace {

struct ProfileArguments {
  bool json = false;
  ProjectArguments project;
  std::string model;
  std::optional<std::string> cache;
};

constexpr size_t hot_functions_shown = 8;

std::string use_of(const std::string& feature, const ModelInfo& model) {
  if (is_among(feature, model.kept)) return "kept";
  return model.dropped.contains(feature) ? model.dropped.at(feature) : "not in the training data";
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

int profile_command(const ProfileArguments& arguments) {
  const uint64_t cache_bytes = arguments.cache ? parse_size(*arguments.cache, "--cache") : 0;
  Survey result =
      survey_project(arguments.project.options(), arguments.model, "", 0, *std::make_unique<Progress>());
  const auto& values = result.profile.features.values;
  std::vector<HotFunction>& functions = result.profile.functions;
  functions.resize(std::min(functions.size(), hot_functions_shown));
  if (arguments.json) {
    Json document = survey_document(result);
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

}  // namespace

void add_profile_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("profile", "Show the program's features, and which the model uses", R"(--run "./app input")",
                 profile_command);
  arguments.project.add_settings(command);
  add_model_option(command, arguments.model);
  command.add_option("--cache", arguments.cache, "Also give the miss ratio in a cache of this size")
      ->type_name("SIZE");
}

}  // namespace autobuild
