#include "cli/arguments.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "tuner/cluster/campaign.hpp"
#include "tuner/session.hpp"

namespace autobuild {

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
  const Json samplers = merged.value("sample", Json());
  put("sample", arguments.sample);
  if (samplers.is_object() && arguments.sample &&
      parse_settings({{"sample", *arguments.sample}}, "").sample->run.empty()) {
    merged["sample"] = samplers;
    merged["sample"]["fraction"] = *arguments.sample;
  }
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
