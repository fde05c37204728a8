#pragma once

// What the settings leave open: the ways to run the program, and what it is run on.

#include <memory>
#include <optional>

#include "project/constraint.hpp"
#include "support/environment.hpp"
#include "support/json.hpp"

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
  Words workers;         // if a value is their shares of the work, as in "0.25,0.75"
  std::string platform;  // empty: every platform whose commands name it
};

struct Input {
  std::string name;
  std::optional<Range> range;
  Words categories;
  Words files;               // patterns, relative to the project
  std::string properties;    // the command that prints a file's
  std::string usual;         // for commands that need one value; empty for files that name no default
  bool has_default = false;  // the settings gave that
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
  std::string test;     // succeeds where the platform is available; empty for that of its kind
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
  std::shared_ptr<const Json> source;  // those keys as they were written; null if there is none

  bool has_choices() const { return !variants.empty() || !platforms.empty(); }
};

// Throws UsageError, which names the key.
Declarations parse_declarations(const Entry& settings);

// "0.25,0.75": in thousandths that add up to one.
std::string shares_text(const std::vector<double>& shares);

}  // namespace autobuild
