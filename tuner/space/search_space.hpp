#pragma once

#include "tuner/space/option_conditions.hpp"

namespace autobuild {

// What a tuning may try: the toolchains that can build the project, and the configurations that each one
// offers.
struct SearchSpace {
  std::map<std::string, SupportedFlags> usable;
  std::map<std::string, std::string> dropped;  // Why each of the other toolchains cannot be used.
  ToolchainSpaces spaces;
  std::vector<Configuration> outlines;
  HotFiles hot_files;
  Effects harmless;  // The side effects that an option may have without the user allowing it by name.

  // Whether a newer toolchain of the same family is usable. Only the newest gets refinements.
  bool is_outdated(const std::string& toolchain) const;
  // Whether its toolchains are usable, and offer all of its choices.
  bool offers(const Configuration& configuration) const;
  // The options that are not offered because the program could notice them, each with what it can change.
  std::map<std::string, Words> withheld() const;
};

// What a tuning adds to the project's own settings.
struct SpaceRequest {
  // The processor to choose options for, if it is not the one that runs the workload.
  std::optional<Processor> processor;
  // The lock's configuration, which stays available even if the profile has changed or a newer compiler was
  // installed.
  Configuration locked;
  std::vector<std::pair<std::string, std::string>>
      variant_values;  // more values, such as balanced work shares
};

// Throws UsageError if no configuration is left.
SearchSpace make_search_space(const PreparedProject& project, const Profile& profile, Observer& observer,
                              const SpaceRequest& request = {});

}  // namespace autobuild
