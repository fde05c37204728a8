#pragma once

// What the settings leave open: the variants and platforms to choose among, and the inputs to choose for.

#include <memory>
#include <optional>

#include "project/variants/constraint.hpp"
#include "support/files/json.hpp"
#include "support/process/environment.hpp"

namespace autobuild {

class Entry;

// The variant whose values are the platforms' names.
inline constexpr const char* platform_variant = "platform";

struct Range {
  double min = 0;
  double max = 0;
  bool logarithmic = false;
  bool whole = false;

  // The value that lies this share of the way from `min` to `max`.
  std::string at(double share) const;
};

struct Variant {
  std::string name;
  Words values;          // the baseline has the first
  Words workers;         // If not empty, each value is these workers' shares of the work, as in "0.25,0.75".
  std::string platform;  // If empty, the variant applies to every platform whose commands name it.
};

struct Input {
  std::string name;
  std::optional<Range> range;
  Words categories;
  Words files;             // patterns, relative to the project
  std::string properties;  // The command that prints a file's properties.
  std::string usual;  // The value for commands that need just one. It is empty for files without a default.
  Values usual_properties;   // Those of the usual file, if a constraint names one.
  bool has_default = false;  // Whether the settings gave that value.
};

enum class PlatformKind { native, openmp, opencl, cuda, jvm };

std::string name_of(PlatformKind kind);

struct Platform {
  std::string name;
  PlatformKind kind = PlatformKind::native;
  std::optional<std::string> configure;
  std::string build;
  std::string run;
  std::optional<std::string> launcher;
  Environment env;
  // A command that succeeds where the platform is available. If empty, the usual test for its kind is used.
  std::string test;
  std::string place;    // where a call leaves its data
  int warmup = 0;       // runs of a new build that are not timed
  std::string missing;  // why this machine lacks it, once that has been tested

  // Whether its code comes from a compiler that the wrapper does not stand in for.
  bool is_foreign() const { return kind == PlatformKind::cuda || kind == PlatformKind::jvm; }
};

struct Declarations {
  std::vector<Variant> variants;
  std::vector<Platform> platforms;
  std::vector<Constraint> constraints;
  std::vector<Input> inputs;
  std::shared_ptr<const Json> source;  // The keys as they were written, or null if there are none.

  bool has_choices() const { return !variants.empty() || !platforms.empty(); }
};

// Throws UsageError, which names the key.
Declarations parse_declarations(const Entry& settings);

// Shares as text, such as "0.25,0.75", rounded to thousandths that add up to one.
std::string shares_text(const std::vector<double>& shares);

}  // namespace autobuild
