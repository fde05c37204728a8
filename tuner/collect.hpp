#pragma once

#include "tuner/session.hpp"

namespace autobuild {

struct CollectOptions {
  std::vector<fs::path> folders;  // projects, or folders of projects
  fs::path dataset;
  fs::path workspace_base;
  int jobs = 1;
  size_t configurations = 28;
  int rounds = 7;
  uint64_t seed = 1;
  bool profile_only = false;
};

struct Collected {
  enum class Status { measured, skipped, failed };
  std::string program;
  Status status = Status::measured;
  size_t rows = 0;
  std::string reason;
};

// Measures each project under the same configurations. Skips those that the dataset has for this
// processor type, and goes on after one that fails.
std::vector<Collected> collect(const CollectOptions& options, Observer& observer);

// The standard recipes first, then a sample of the rest that does not depend on the program.
std::vector<Configuration> common_configurations(std::vector<Configuration> space, size_t count);

}  // namespace autobuild
