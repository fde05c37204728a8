#pragma once

#include <optional>

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// One call of a compiler by the project's build.
struct CompilerCall {
  std::string name;   // The name by which the build called the compiler.
  fs::path compiler;  // The real compiler of that name, which is used if the recipe names none.
  Language driver = Language::c;
  Words arguments;
};

// Decides whether the command is tuned, runs it, records it, and returns its exit status. Without a recipe,
// the command runs unchanged.
int carry_out(const CompilerCall& call, std::optional<Recipe> recipe);

}  // namespace autobuild
