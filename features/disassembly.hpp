#pragma once

// Reads machine code with LLVM's tools. Without them, nothing is found.

#include <map>
#include <optional>
#include <set>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// What llvm-objdump shows of some functions, by address.
struct Listing {
  using Span = std::pair<uint64_t, uint64_t>;  // The addresses of the first and the last instruction.

  // They are written as llvm-mca needs them: calls are left out, and every jump goes to the label "top".
  std::map<uint64_t, std::string> instructions;
  std::map<uint64_t, uint64_t> jumps;  // The target of each direct jump.
  std::set<uint64_t> calls;
  std::vector<Span> loops;  // From the target of each backward jump to that jump, the shortest first.
};

Listing read_listing(const std::string& text);

// llvm-objdump's text for each of these functions of a binary.
std::map<std::string, std::string> disassemble(const fs::path& binary, const Words& symbols);

// One iteration of a loop as llvm-mca models it on this processor: every load hits the cache, and every
// branch is predicted.
struct LoopCycles {
  double cycles = 0;
  double least_cycles = 0;  // If no instruction had to wait for another.
};

// One result for each loop, or none at all.
std::vector<LoopCycles> model_cycles(const std::vector<Words>& loops, const fs::path& scratch);

// Whether an instruction computes on several elements at once.
bool is_vector_arithmetic(const std::string& instruction);
bool is_fused_multiply_add(const std::string& instruction);

// The width of the vectors with which a loop computes, or 0 if it is scalar.
int vector_bits_of(const Words& loop);

}  // namespace autobuild
