#pragma once

#include "tuner/trials/local_executor.hpp"

namespace autobuild::bench {

// A project, staged and ready for trials, with the clock running from before that.
struct Stage {
  Stage(const ProjectOptions& options, Seconds time, bool profiles);

  Observer silent;
  Budget budget;
  const PreparedProject project;
  Profile profile;
  SearchSpace search_space;
  LocalExecutor executor;
};

// Those of the ten standard recipes that the newest compilers offer, the plainest first.
std::vector<Configuration> standard_recipes(const SearchSpace& search_space);

// What a method held to be best from some time on. No configuration means the project's own build.
struct Lead {
  double seconds = 0;
  std::optional<Configuration> configuration;
};

struct Attempt {
  std::vector<Lead> leads;
  size_t trials = 0;
  double seconds = 0;
};

// "recipes", "random" or "tune", within the project's budget.
Attempt attempt(const std::string& method, const ProjectOptions& options, uint64_t seed);

void to_json(Json& json, const Attempt& attempt);
// A lead may have GCC's "flags" as text in place of a configuration, which is how other tuners' results come
// in.
void from_json(const Json& json, Attempt& attempt);

}  // namespace autobuild::bench
