#pragma once

#include <map>
#include <string>
#include <vector>

#include "compilers/language.hpp"
#include "support/files/json.hpp"

namespace autobuild {

// The value of each option. An option that is absent is left at the compiler's default.
using Options = std::map<std::string, std::string>;

// The name of an option from "flags.try" begins with this, and its value is the flags themselves.
inline constexpr std::string_view user_option = "try:";

// A variant that the settings declare is an option whose name begins with this. The option is absent when the
// variant has its first value.
inline constexpr std::string_view variant_option = "variant:";

// The value that turns an option off for one file, though the other files have it.
inline constexpr std::string_view left_out = "default";

// Among one file's options, this names a second toolchain that compiles the file. The file's other options
// are then complete, and not differences from the project's. It still shares the project's target and
// variants.
inline constexpr const char* compiler_option = "compiler";

// One option's value, for one source file or, if `file` is empty, for the whole project.
struct Choice {
  std::string option;
  std::string value;
  std::string file;
  auto operator<=>(const Choice&) const = default;
};

// One way to build a project. It names no particular processor, so it means the same on any machine.
struct Configuration {
  std::string toolchain;  // family and major version: "gcc-12", "clang-19"
  Options options;
  // The options in which single sources differ from `options`, by their path in the project.
  std::map<std::string, Options> files;

  auto operator<=>(const Configuration&) const = default;
  Family family() const { return family_named(toolchain); }
  bool has(const std::string& option) const { return options.contains(option); }
  bool has(const std::string& option, const std::string& value) const;

  std::vector<Choice> choices() const;
  Configuration with(const Choice& choice) const;
  Configuration without(const Choice& choice) const;
  // The toolchain of the files that have a `compiler_option`, if there are any. They all have the same one.
  std::string second_toolchain() const;
  bool has_second_compiler(const std::string& file) const {
    return files.contains(file) && files.at(file).contains(compiler_option);
  }
  // The same configuration, with those files compiled like all others.
  Configuration with_one_compiler() const;
  // Whether it needs PGO data or BOLT's counts.
  bool needs_profile() const;
  // What one file is compiled with.
  Configuration of_file(const std::string& file) const;
  // Whether it holds none of the user's paths or flags, so that a dataset can share it.
  bool is_general() const;
  // Its variants alone.
  Options variants() const;
};

// "pgo", "unroll=off", "inline=more@src/grid.c"
std::string describe(const Choice& choice);

// "clang-19 O3 target=host lto pgo"
std::string describe(const Configuration& configuration);

// What models see: "family=clang" and one "option=value" for each option, all 1. Absent columns are 0.
std::map<std::string, double> encode(const Configuration& configuration);

void to_json(Json& json, const Configuration& configuration);
void from_json(const Json& json, Configuration& configuration);

}  // namespace autobuild
