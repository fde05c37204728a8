#pragma once

#include "tuner/tune.hpp"

namespace autobuild {

// What a tuning would search, and what its budget would buy.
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
  std::map<std::string, Words> withheld;  // option -> what it can change that the program could notice
  std::vector<Pick> first_picks;
  Costs costs;
  Seconds budget{};
  int lanes = 1;
  int trials = 0;
  int pairs = 0;  // for the confirmation, at most
};

// Builds, runs and profiles the project as `tune` does, and tries nothing.
Forecast dry_run(const TuneOptions& options, Observer& observer);

}  // namespace autobuild
