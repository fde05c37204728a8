#pragma once

#include <map>
#include <optional>

#include "sparse/sampling/sampler_names.hpp"
#include "support/files/json.hpp"

namespace autobuild {

class Entry;

// Reads "0.1" and "10%". Throws UsageError, which begins with `origin`.
double parse_fraction(const std::string& text, const std::string& origin);

// What a search runs in place of the full input.
struct SampleSettings {
  std::string run;        // a smaller workload of the user's own; if empty, the matrix is sampled
  double fraction = 0.1;  // of its nonzeros
  std::optional<Sampler> sampler;
  std::map<std::string, Sampler> samplers;  // for a plan, by a variant's value
};

SampleSettings parse_sample_settings(const Entry& entry);
void to_json(Json& json, const SampleSettings& sample);

}  // namespace autobuild
