#pragma once

#include "tuner/facts.hpp"

namespace autobuild {

// The toolchains that can serve one project, and the configurations that they make.
struct Toolbox {
  std::map<std::string, Abilities> usable;
  std::map<std::string, std::string> dropped;  // name -> why
  Spaces spaces;
  std::vector<Configuration> outlines;
  HotFiles hot_files;
  Effects harmless;  // what an option may change without being named

  // Whether a newer toolchain of the same family is usable. Only the newest gets refinements.
  bool is_outdated(const std::string& toolchain) const;
  // The options that are not offered because the program could notice them, each with what it can change.
  std::map<std::string, Words> withheld() const;
};

// What a tuning adds to the project's own settings.
struct SpaceRequest {
  std::optional<Processor> processor;  // to choose options for, if not the one that the workload runs on
  Configuration locked;  // stays available, though the profile has shifted or a newer compiler has come
  std::vector<std::pair<std::string, std::string>> variant_values;  // more values, such as balanced work shares
};

// Throws UsageError if no configuration is left.
Toolbox open_toolbox(const PreparedProject& project, const Profile& profile, Observer& observer, const SpaceRequest& request = {});

}  // namespace autobuild
