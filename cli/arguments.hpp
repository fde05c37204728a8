#pragma once

#include <optional>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace autobuild {

struct ClusterOptions;
struct ProjectOptions;

// The flags of all commands, as they were typed.
struct Arguments {
  bool json = false;
  std::optional<std::string> run;
  std::optional<std::string> build;
  std::optional<std::string> configure;
  std::optional<std::string> budget;
  std::optional<std::string> launcher;
  std::optional<std::string> pin;
  std::optional<double> tolerance;
  std::optional<int> trials;
  std::optional<int> jobs;
  Words compilers;
  uint64_t seed = 1;
  std::string workspace;
  bool unverified = false;
  bool dry_run = false;
  bool explain = false;
  std::string model;  // empty: the default one
  std::string processor;
  int top = 5;
  int trial = 0;
  Words paths;
  std::string output;
  int configurations = 36;
  int rounds = 10;
  bool profile_only = false;
  bool force = false;
  std::string test;
  bool slurm = false;
  Words partitions;
  Words constraints;
  std::string results;
  std::string format;
  std::string summary;
  std::string junit;
  int test_inputs = 0;
  bool explore = false;
  bool rebuild = false;
  bool plans = false;
  std::string end = "host";
  std::string prefix = "autobuild_plan";
  std::optional<std::string> sample;
  std::string fraction = "0.1";
  std::optional<std::string> sampler;
  std::optional<std::string> cache;
  std::optional<std::string> memory;
  std::optional<int> workers;
  bool exact = false;
  Words forwarded;  // the flags that each task on a cluster gets too

  Words command;  // what follows "--"
};

// The project's settings, with the flags on top.
ProjectOptions project_options(const Arguments& arguments, const fs::path& root = fs::current_path());

ClusterOptions cluster_options(const Arguments& arguments);

}  // namespace autobuild
