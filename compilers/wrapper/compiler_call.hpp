#pragma once

#include <optional>

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// One call of a compiler by the project's build.
struct CompilerCall {
  std::string name;   // by which the build called it
  fs::path compiler;  // what that name leads to where the recipe names no compiler
  Language driver = Language::c;
  Words arguments;
};

// Decides whether the command is tuned, runs it and records it. Gives the exit status. Without a recipe, the
// command runs as it is.
int carry_out(const CompilerCall& call, std::optional<Recipe> recipe);

}  // namespace autobuild
