#pragma once

#include <map>
#include <optional>

#include "support/json.hpp"
#include "support/text.hpp"

namespace autobuild {

class Entry;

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
