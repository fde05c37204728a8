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
  random_rows
};

const Words& sampler_names();
std::string name_of(Sampler sampler);

// Throws UsageError, which begins with `origin`.
Sampler sampler_named(const std::string& name, const std::string& origin);

}  // namespace autobuild
