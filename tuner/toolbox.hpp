#pragma once

#include "compilers/space.hpp"
#include "tuner/baseline.hpp"

namespace autobuild {

// The toolchains that can serve one project, and the configurations that they make.
struct Toolbox {
  std::map<std::string, Abilities> usable;
  std::map<std::string, std::string> dropped;  // name -> why
  std::vector<Configuration> space;

  // Whether a newer toolchain of the same family is usable.
  bool is_outdated(const std::string& toolchain) const;
};

// `isa` is that of the processor to choose options for.
// Throws UsageError if no configuration is left.
Toolbox open_toolbox(Session& session, const Baseline& baseline, const std::set<std::string>& isa);

}  // namespace autobuild
