#include "cli/arguments.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "tuner/cluster/campaign.hpp"
#include "tuner/session.hpp"

namespace autobuild {
namespace {

Json sample_with_flags(const Arguments& arguments, const Json& written) {
  Json sample = written.is_object() ? written : Json::object();
  if (arguments.sample) {
    if (is_among(*arguments.sample, sampler_names()))
      throw UsageError("--sample takes a share or a command; did you mean --sampler?");
    const SampleSettings given = *parse_settings({{"sample", *arguments.sample}}, "--sample").sample;
    if (!given.run.empty() && arguments.sampler)
      throw UsageError("--sampler is for a share of a matrix, and --sample is a command");
    if (!given.run.empty()) return given.run;
    sample["fraction"] = given.fraction;
  }
  if (arguments.sampler) sample["sampler"] = name_of(sampler_named(*arguments.sampler, "--sampler"));
  return sample;
}

}  // namespace

ProjectOptions project_options(const Arguments& arguments, const fs::path& root) {
  // A flag is checked as its key is, so they are merged as settings.
  Json merged = load_settings(root);
  const auto put = [&](const char* key, const std::optional<std::string>& value) {
    if (!value) return;
    parse_settings({{key, *value}}, std::string("--") + key);
    merged[key] = *value;
  };
  put("run", arguments.run);
  put("build", arguments.build);
  put("configure", arguments.configure);
  put("budget", arguments.budget);
  put("launcher", arguments.launcher);
  put("pin", arguments.pin);
  if (arguments.sample || arguments.sampler)
    merged["sample"] = sample_with_flags(arguments, merged.value("sample", Json()));
  if (!arguments.compilers.empty()) merged["compilers"] = arguments.compilers;
  if (const auto tolerance = arguments.tolerance) {
    if (!std::isfinite(*tolerance) || *tolerance < 0)
      throw UsageError("--tolerance must be a number, zero or more");
    merged["verify"]["tolerance"] = *tolerance;
  }
  return {.root = root,
          .settings = parse_settings(merged, "the command line"),
          .workspace_base =
              arguments.workspace.empty() ? default_workspace_base() : fs::path(arguments.workspace),
          .jobs = arguments.jobs.value_or(usable_processors()),
          .unverified = arguments.unverified};
}

ClusterOptions cluster_options(const Arguments& arguments) {
  return {placements_of(arguments.partitions, arguments.constraints), arguments.forwarded,
          arguments.workspace};
}

}  // namespace autobuild
