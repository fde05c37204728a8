#pragma once

#include <map>
#include <vector>

#include "compilers/wrapper/tool_name.hpp"
#include "support/text.hpp"

namespace autobuild {

// Compilers and the tools that go with them, all of one version.
struct Toolchain {
  Family family = Family::gcc;
  int major = 0;
  std::string version;  // "12.2.0"
  std::map<Tool, fs::path> tools;
  fs::path profdata;  // Clang's profile merger; empty if it is missing
  fs::path bolt;      // the newest that is installed, which serves every compiler; or empty

  std::string name() const { return std::string(name_of(family)) + "-" + std::to_string(major); }
  bool compiles(Language language) const { return tools.contains(compiler_of(language)); }
  const fs::path& compiler(Language language) const { return tools.at(compiler_of(language)); }
};

// What a family calls its compilers, the C compiler first.
Words driver_names(Family family);

// Every compiler in `first`, on PATH and in the distributions' usual places.
// GCC comes before Clang, and newer before older.
std::vector<Toolchain> discover_toolchains(const std::vector<fs::path>& first = {});

// Those that the user named, as "gcc-12", "clang" or "gfortran-13". All of them for no names.
// Throws UsageError for one that is not installed.
std::vector<Toolchain> choose_toolchains(const std::vector<Toolchain>& installed, const Words& names);

}  // namespace autobuild
