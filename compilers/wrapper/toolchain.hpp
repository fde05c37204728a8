#pragma once

#include <functional>
#include <map>
#include <vector>

#include "compilers/wrapper/commands/tool_name.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Compilers and the tools that go with them, all of one version.
struct Toolchain {
  Family family = Family::gcc;
  int major = 0;
  std::string version;  // "12.2.0"
  std::map<Tool, fs::path> tools;
  fs::path profdata;  // Clang's profile merger; empty if it is missing
  fs::path bolt;      // The newest llvm-bolt, which serves every compiler. It is empty if none is installed.
  Words runtime_folders;  // Where its runtime libraries are, if the loader would not find them by itself.
  std::string module;     // The environment module that it comes from, if any.

  std::string name() const { return std::string(name_of(family)) + "-" + std::to_string(major); }
  bool compiles(Language language) const { return tools.contains(compiler_of(language)); }
  const fs::path& compiler(Language language) const { return tools.at(compiler_of(language)); }
};

// What a family calls its compilers, the C compiler first.
Words driver_names(Family family);

// Where compilers are looked for: `first`, PATH and the distributions' usual places.
std::vector<fs::path> compiler_folders(std::vector<fs::path> first);

// Lists each compiler once, however many links lead to it.
std::vector<fs::path> find_c_compilers(const std::vector<fs::path>& folders);

// Runs a command and gives what it printed, or nothing if it failed.
using CompilerQuery = std::function<std::string(const Words& argv)>;

// The toolchain of a C compiler, without BOLT. Nothing if the compiler does not tell its version.
std::optional<Toolchain> identify_toolchain(const fs::path& compiler, const CompilerQuery& ask);

// The newest llvm-bolt in these folders, or an empty path.
fs::path find_bolt(const std::vector<fs::path>& folders);

// Points the recipe at a toolchain's compilers and tools.
void use_toolchain(Recipe& recipe, const Toolchain& toolchain);

void use_second_toolchain(Recipe& recipe, const Toolchain& toolchain);

// The same for a lock's recipe. The commands of a language that it has no flags for are not rewritten.
void use_locked_toolchain(Recipe& recipe, const Toolchain& toolchain);

}  // namespace autobuild
