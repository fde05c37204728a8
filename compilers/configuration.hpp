#pragma once

#include <map>
#include <string>

#include "compilers/language.hpp"
#include "support/json.hpp"

namespace autobuild {

// One way to build a project. It holds no path and nothing of one processor, so datasets can share it.
struct Configuration {
  std::string toolchain;                       // family and major version: "gcc-12", "clang-19"
  std::map<std::string, std::string> options;  // rows of the option table; one that is absent is left alone

  auto operator<=>(const Configuration&) const = default;
  Family family() const { return toolchain.starts_with("gcc") ? Family::gcc : Family::clang; }
  bool has(const std::string& option) const { return options.contains(option); }
};

// "clang-19 O3 target=host lto pgo"
std::string describe(const Configuration& configuration);

// What models see: "family=clang" and one "option=value" for each option, all 1. Absent columns are 0.
std::map<std::string, double> encode(const Configuration& configuration);

void to_json(Json& json, const Configuration& configuration);
void from_json(const Json& json, Configuration& configuration);

}  // namespace autobuild
