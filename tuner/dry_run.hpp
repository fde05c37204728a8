#pragma once

#include "tuner/tune.hpp"

namespace autobuild {

// What `tune --dry-run` shows: what a tuning would search, and what its budget would buy.
struct Forecast {
  struct Option {
    std::string name;
    std::string group;
    std::map<std::string, std::string> flags;  // by value
  };
  std::map<std::string, std::vector<Option>> options;  // by toolchain
  std::map<std::string, std::string> dropped;          // toolchain -> why
  size_t outlines = 0;
  HotFiles hot_files;
  // For each option that is not offered, the side effects that the program could notice.
  std::map<std::string, Words> withheld;
  std::vector<Pick> first_picks;
  Costs costs;
  Seconds budget{};
  std::vector<BudgetShare> plan;  // The shares of the budget that this project has a use for.
  int parallel_builds = 1;
  int trials = 0;
  int pairs = 0;  // The most pairs of runs that the confirmation could make.
};

// Builds, runs and profiles the project as `tune` does, but runs no trials.
Forecast dry_run(const TuneOptions& options, Observer& observer);

}  // namespace autobuild
