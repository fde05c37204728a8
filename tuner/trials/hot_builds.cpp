#include "tuner/trials/hot_builds.hpp"

namespace autobuild {

bool suits_hot_builds(const Configuration& configuration) {
  const auto is_general = [](const Options& options) { return Configuration{"", options, {}}.is_general(); };
  // The counts for BOLT and for context-sensitive PGO fit only the very binary that they were made with.
  return is_general(configuration.options) && !configuration.has("bolt") &&
         !configuration.has("pgo", "context") &&
         std::ranges::all_of(configuration.files, [&](const auto& file) { return is_general(file.second); });
}

}  // namespace autobuild
