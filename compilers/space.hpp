#pragma once

#include "compilers/abilities.hpp"

namespace autobuild {

struct SpaceLimits {
  std::set<std::string> isa;  // of the processor
  bool fixed_target = false;  // every configuration has the target
  Words never;                // the user's: no configuration may need one of these flags
};

// Every configuration of one toolchain that is worth a trial.
std::vector<Configuration> enumerate_configurations(const Abilities& abilities, const SpaceLimits& limits);

// The same configuration with fused multiply-add kept from changing its results, if that could matter.
std::optional<Configuration> without_contraction(const Configuration& configuration,
                                                 const Abilities& abilities);

// The configuration to instrument for a profile-guided one. Options that act after the profile is read
// are left out, so that many configurations share one training run.
Configuration training_configuration(const Configuration& configuration);

}  // namespace autobuild
