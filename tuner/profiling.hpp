#pragma once

#include "features/costs.hpp"
#include "features/execution_counts.hpp"
#include "features/features.hpp"
#include "tuner/prepare.hpp"

namespace autobuild {

struct Profile {
  Features features;
  Words sources;  // "papi" or "cachegrind", "llvm", "locality", "kernel" and so on: those that answered
  std::map<std::string, std::string> missing;  // source -> why it did not
  std::vector<HotFunction> functions;
  CodeReach reach;
  Locality locality;
  std::optional<Bound> bound;  // if the machine has been measured
};

struct ProfileOptions {
  Seconds allowance{1e9};  // a source that would take longer is left out
  bool simulate = false;   // without hardware counters, use Cachegrind
  bool locality = false;   // it takes a build and a slow run
};

// Runs every source that is available. None that fails is an error.
Profile profile_program(const PreparedProject& project, const ProfileOptions& options, Observer& observer);

}  // namespace autobuild
