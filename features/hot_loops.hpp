#pragma once

#include "profiler/pc_sampler/pc_samples.hpp"

namespace autobuild {

// A loop in the project's own binary.
struct HotLoop {
  int hits = 0;
  Words instructions;  // as assembly, without calls
  // As llvm-mca models this processor: every load hits the cache, and every branch is predicted.
  double cycles = 0;        // The cycles of one iteration.
  double least_cycles = 0;  // The cycles of one iteration if no instruction had to wait for another.

  double vector_share() const;
};

// Finds the innermost loop around each program-counter hit in llvm-objdump's listing. Returns the hottest
// few, in order, without their cycles.
std::vector<HotLoop> find_hot_loops(const std::string& listing, const Hits& hits);

// Empty without LLVM's tools, or for a stripped binary.
std::vector<HotLoop> analyse_hot_loops(const fs::path& binary, const Hits& hits, const fs::path& scratch);

// What a function's machine code does where its program-counter hits fell.
struct FunctionCode {
  int hits = 0;
  int vector_bits = 0;  // The width of the vectors in which it spends at least a third of its time, or 0.
  bool fuses = false;   // Whether its hot loops have fused multiply-adds.
  Words callees;        // The symbols that it calls.
};

// `listing` is llvm-objdump's, of one function.
FunctionCode describe_function_code(const std::string& listing, const Hits& hits);

// The same for these symbols of a binary. It is empty without LLVM's tools.
std::map<std::string, FunctionCode> read_function_code(const fs::path& binary,
                                                       const std::map<std::string, Hits>& functions);

}  // namespace autobuild
