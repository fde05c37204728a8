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

// `processor` is the one to choose options for. Throws UsageError if no configuration is left.
// `locked` stays within reach, though the profile has shifted or a newer compiler has come.
Toolbox open_toolbox(Session& session, const Baseline& baseline, const Processor& processor,
                     const Profile& profile, const Configuration& locked = {});

}  // namespace autobuild
