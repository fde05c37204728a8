#pragma once

#include "planner/chain.hpp"
#include "tuner/locked.hpp"
#include "tuner/prepare.hpp"

namespace autobuild {

struct RunOptions {
  ProjectOptions project;  // the plan's own settings count
  Words assignments;       // "n=5000"
  std::string end = "host";
  bool explore = false;
  bool rebuild = false;
};

struct Decision {
  Plan plan;
  Values input;
  size_t variant = 0;  // of a chain, the first call's
  std::optional<Chain> chain;
  Values values;        // for the commands; those of a chain's calls are joined by commas
  bool is_ours = true;  // the plan was made on this kind of machine
};

// "n=5000" for each declared input. Throws UsageError for another name, or a value that is not of its kind.
Values parse_assignments(const Words& assignments, const std::vector<Input>& inputs, bool all_needed);

Decision choose_variant(const RunOptions& options, const Tell& tell);

// Builds the variant if need be, runs it on our streams, and learns from its time. Gives its exit status.
int run_variant(const RunOptions& options, Decision decision, const Tell& tell);

}  // namespace autobuild
