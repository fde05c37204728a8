#pragma once

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The file in a folder of Clang's PGO data.
inline constexpr const char* merged_profile = "merged.profdata";

// The command as the recipe's compiler accepts it, with no tuning flags: for probes and queries.
Words translate(const CommandLine& line, Language driver, const Recipe& recipe);

// The command with the project's optimisation choices replaced by the recipe's, and all else kept in order.
// `directory` is where the command runs. The `huge_heap_flag` is left for the caller to replace.
Words rewrite(const CommandLine& line, Language driver, const Recipe& recipe, const fs::path& directory);

}  // namespace autobuild
