#include "sparse/sampling/sampler_names.hpp"

#include <fmt/core.h>

#include "support/error.hpp"

namespace autobuild {

const Words& sampler_names() {
  static const Words names{"stratified-rows", "stride-average", "random-tiles", "row-crop",
                           "random-warp",     "diagonal-align", "random-rows",  "rewired-blocks"};
  return names;
}

std::string name_of(Sampler sampler) { return sampler_names().at(static_cast<size_t>(sampler)); }

Sampler sampler_named(const std::string& name, const std::string& origin) {
  const auto found = std::ranges::find(sampler_names(), lowercase(join(split(name, " _-"), "-")));
  if (found != sampler_names().end()) return static_cast<Sampler>(found - sampler_names().begin());
  throw UsageError(fmt::format("{} must be one of {}, not \"{}\"", origin, join(sampler_names(), ", "),
                               printable(name, 60)));
}

}  // namespace autobuild
