#pragma once

// Traces PC samples to the functions that they fell in.

#include "profiler/pc_sampler/pc_samples.hpp"
#include "project/workspace/confinement.hpp"

namespace autobuild {

struct FunctionSymbol {
  std::string name;
  std::string file;  // For a static function, the name of its source file. Empty for any other.
  uint64_t address;
  uint64_t size;
};

std::vector<FunctionSymbol> functions_in(const fs::path& binary);

struct SampledFunction {
  FunctionSymbol symbol;
  fs::path binary;
  Hits hits;
};

// The functions that the samples fell in.
std::vector<SampledFunction> sampled_functions(const PcSamples& samples);

// The samples that fell in the project's own binaries, under the paths that those have in the active slot.
PcSamples own_samples(const PcSamples& samples, const Confinement& confinement, const Workspace& workspace);

// For each sample of a process that ran in the active slot, a number for the function that it fell in. A
// whole library that is not the project's has one number.
std::vector<size_t> function_numbers(const SampledProcess& process, const Confinement& confinement,
                                     const Workspace& workspace);

}  // namespace autobuild
