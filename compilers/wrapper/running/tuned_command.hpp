#pragma once

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Carries out one of the project's commands under the recipe, in the current folder, including the steps
// before and after the compiler. Returns the exit status.
int run_tuned(const CommandLine& line, Language driver, const Recipe& recipe);

}  // namespace autobuild
