#pragma once

#include "support/text/text.hpp"

namespace autobuild {

enum class Sampler {
  stratified_rows,
  stride_average,
  random_tiles,
  row_crop,
  random_warp,
  diagonal_align,
  random_rows,
  rewired_blocks
};

// On the development matrices, no choice by a matrix's shape ranks formats better than this one sampler does.
// tests/bench/large_jobs.sh has the measurement.
inline constexpr Sampler usual_sampler = Sampler::stride_average;

inline bool keeps_square(Sampler sampler) {
  return sampler == Sampler::diagonal_align || sampler == Sampler::rewired_blocks;
}

const Words& sampler_names();
std::string name_of(Sampler sampler);

// Throws UsageError, which begins with `origin`.
Sampler sampler_named(const std::string& name, const std::string& origin);

}  // namespace autobuild
