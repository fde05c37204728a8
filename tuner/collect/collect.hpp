#pragma once

#include "measure/prepare.hpp"

namespace autobuild {

struct CollectOptions {
  std::vector<fs::path> folders;  // projects, or folders of projects
  fs::path dataset;
  fs::path workspace_base;
  int jobs = 1;
  size_t configurations = 0;  // The common ones come first, then refinements, then the least certain.
  size_t refinements = 0;     // How many of them are refinements.
  int rounds = 0;
  uint64_t seed = 1;
  bool profile_only = false;
};

struct Collected {
  std::string program;
  std::string status;  // "measured", "skipped" or "failed"
  size_t rows = 0;
  std::string reason;
  std::string processor_type;  // empty if it failed
};

// The projects in these folders, sorted by name. Throws UsageError if a folder has none, or if two have the
// same name.
std::vector<fs::path> find_projects(const std::vector<fs::path>& folders);

// Measures each project under the same configurations, and skips those that the dataset already has for this
// processor type. A project that fails is recorded in the dataset's folder "failures", and the others go on.
std::vector<Collected> collect(const CollectOptions& options, Observer& observer);

void to_json(Json& json, const Collected& collected);
void from_json(const Json& json, Collected& collected);

}  // namespace autobuild
