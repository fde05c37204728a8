#pragma once

// The groups of options that several commands have. Each struct holds them as they were typed.

#include "cli/output/ci_files.hpp"
#include "cli/parser.hpp"
#include "measure/prepare.hpp"
#include "tuner/slurm/job_array.hpp"

namespace autobuild {

struct WorkspaceArguments {
  std::optional<int> jobs;
  std::string folder;

  void add_to(CLI::App& command);
  fs::path base() const;
};

// The options that override a project's settings.
struct ProjectArguments {
  std::optional<std::string> run;
  std::optional<std::string> build;
  std::optional<std::string> configure;
  std::optional<std::string> preset;
  std::optional<std::string> budget;
  std::optional<std::string> launcher;
  std::optional<std::string> pin;
  std::optional<std::string> sample;
  std::optional<std::string> sampler;
  std::optional<double> tolerance;
  Words compilers;
  Words variant;
  bool unverified = false;
  WorkspaceArguments workspace;

  // Adds --run and --build.
  void add_commands(CLI::App& command);
  // Adds those two, the other options that say how to build and run, and the workspace's.
  void add_settings(CLI::App& command);
  void add_budget(CLI::App& command, const std::string& description);
  void add_variant(CLI::App& command, const std::string& description);
  void add_verification(CLI::App& command);
  // The project's settings, with these options on top.
  ProjectOptions options(const fs::path& root = fs::current_path()) const;
};

struct ClusterArguments {
  bool slurm = false;
  Words partitions;
  Words constraints;
  std::optional<int> nodes;
  const CLI::App* owner = nullptr;  // The command, whose other options each task gets too.

  // Returns the option --slurm, which has this description.
  CLI::Option* add_to(CLI::App& command, const std::string& description);
  ClusterOptions options(const WorkspaceArguments& workspace) const;
};

void add_ci_file_options(CLI::App& command, CiFiles& files);
void add_model_option(CLI::App& command, std::string& model);
void add_sampler_option(CLI::App& command, std::optional<std::string>& sampler);
void add_seed_option(CLI::App& command, uint64_t& seed);
// Checks that an option's number is within these limits.
CLI::Validator between(int least, int most);

}  // namespace autobuild
