#pragma once

#include "compilers/wrapper/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The file in a Clang profile's folder.
inline constexpr const char* merged_profile = "merged.profdata";

// What must change in commands that were written for another family of compilers than the recipe's.
struct Dialect {
  std::string rejected;  // patterns
  bool rejects_warnings = false;
  bool needs_leniency = false;
  // Intel's and NVIDIA's Fortran have names of their own for where modules go, and for the preprocessor.
  bool renames_modules = false;
  bool renames_preprocessor = false;
};
Dialect dialect_of(Language driver, const Recipe& recipe);

// The command as the recipe's compiler accepts it, with no tuning flags: for probes and queries.
Words translate(const CommandLine& line, Language driver, const Recipe& recipe);

// The command with the project's optimisation choices replaced by the recipe's, and all else kept in order.
// `directory` is where the command runs.
Words rewrite(const CommandLine& line, Language driver, const Recipe& recipe, const fs::path& directory);

}  // namespace autobuild
