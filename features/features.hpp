#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace autobuild {

enum class Source { build, kernel, counters, llvm, samples, locality, machine };

std::string_view name_of(Source source);

struct FeatureSpec {
  std::string_view name;  // "<source>.<what>": "counters.loads_per_instruction"
  Source source;
  std::string_view meaning;  // a few words, for `profile`
};

std::span<const FeatureSpec> feature_schema();

// Null for a name that this release does not know.
const FeatureSpec* find_feature(std::string_view name);

// What is known of one program on one workload.
struct Features {
  std::map<std::string, double> values;  // A feature that no source gave is absent, and never zero.
  std::set<std::string> simulated;       // the names whose values came from Cachegrind
};

}  // namespace autobuild
