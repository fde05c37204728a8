#pragma once

#include "compilers/wrapper/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Carries out one of the project's commands as the recipe has it, in the current folder, with all that goes
// before and after the compiler. Gives the exit status.
int run_tuned(const CommandLine& line, Language driver, const Recipe& recipe);

}  // namespace autobuild
