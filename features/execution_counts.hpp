#pragma once

// An LLVM pass plugin makes a program count what it executes. These functions turn that on and read the
// counts.

#include <map>
#include <vector>

#include "support/files/paths.hpp"
#include "support/process/environment.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The plugin loads only into the Clang and Flang of this major version.
int plugin_llvm_version();

// The flags that load the plugin into Clang or Flang, for compiling and linking. They include the
// optimisation level.
Words counting_flags();

// Makes each process of the instrumented program leave its counts in `folder`, which must exist.
Environment counting_environment(const fs::path& folder);

struct HotFunction {
  std::string name;  // demangled
  std::string file;  // as the compiler was given it
  double share;      // of the executed instructions
};

// How many of the program's basic blocks ran at least once.
struct CodeReach {
  size_t reached = 0;
  size_t blocks = 0;  // zero if that was not measured
};

struct ExecutionCounts {
  std::map<std::string, double> totals;  // by the plugin's names; empty if nothing was counted
  std::vector<HotFunction> functions;    // hottest first
  CodeReach reach;
};

// Sums over all the processes that left counts.
ExecutionCounts read_execution_counts(const fs::path& folder);

}  // namespace autobuild
