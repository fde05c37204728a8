#include "tuner/trials/hot_builds.hpp"

namespace autobuild {

std::set<fs::path> sources_for_trials(const PreparedProject& project, const Profile& profile) {
  constexpr double largest_build_share = 0.6;
  constexpr Seconds least_saving(3);
  const Settings& settings = project.settings;
  const auto& [shares, build_share] = profile.hot_sources;
  const Seconds saving = (1 - build_share) * project.baseline.costs.build;
  // Only one workload was sampled. A flag of the user's, such as -DBLOCK=32, may have to reach every file.
  if (settings.runs().size() > 1 || !settings.always_flags.empty() || build_share > largest_build_share ||
      saving < std::max(least_saving, project.baseline.costs.run))
    return {};
  std::set<fs::path> sources;
  for (const auto& [source, share] : shares) sources.insert(source);
  return sources;
}

bool suits_hot_builds(const Configuration& configuration) {
  const auto is_general = [](const Options& options) { return Configuration{"", options, {}}.is_general(); };
  // The counts for BOLT and for context-sensitive PGO fit only the very binary that they were made with.
  return is_general(configuration.options) && !configuration.has("bolt") &&
         !configuration.has("pgo", "context") &&
         std::ranges::all_of(configuration.files, [&](const auto& file) { return is_general(file.second); });
}

}  // namespace autobuild
