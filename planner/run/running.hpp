#pragma once

#include "lock/locked.hpp"
#include "measure/prepare.hpp"
#include "planner/run/chain.hpp"

namespace autobuild {

struct RunOptions {
  // Its settings are only compared with the plan's, which are the ones that are used.
  ProjectOptions project;
  Words assignments;  // "n=5000"
  std::string end = "host";
  bool explore = false;
  bool rebuild = false;
};

struct Decision {
  Plan plan;
  Values input;
  size_t variant = 0;  // For a chain, the variant of the first call.
  std::optional<Chain> chain;
  Values values;  // The values to put into the commands. For a chain, the calls' values are joined by commas.
  bool is_ours = true;  // the plan was made on this kind of machine
};

// Parses NAME=VALUE words for the declared inputs. Throws UsageError for another name, or for a value of the
// wrong kind.
Values parse_assignments(const Words& assignments, const std::vector<Input>& inputs, bool all_needed);

Decision choose_variant(const RunOptions& options, const Notify& tell);

// Builds the variant if necessary, runs it on our own streams, and learns from its time. Returns its exit
// status.
int run_variant(const RunOptions& options, Decision decision, const Notify& tell);

}  // namespace autobuild
