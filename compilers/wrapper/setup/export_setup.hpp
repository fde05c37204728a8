#pragma once

// An exported file unpacks into a folder, compiles the wrapper there, and leaves the rest to it.
//
//   HOME/autobuild-wrapper
//   HOME/recipe      as `export` wrote it, without compilers. Its paths are relative to HOME.
//   HOME/shims/      the shims for this machine, the whole recipe, and environment.sh for shells to read

#include <optional>

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Finds the tuned toolchain and makes the shims, unless that was done before. Returns the folder to put on
// PATH. If this processor lacks instruction sets of the target, it returns nothing and lists them in
// `missing`, and the project's own build is used.
std::optional<fs::path> set_up_export(const fs::path& home, Words& missing);

// The recipe that set_up_export left beside these shims. Other shims have none.
std::optional<Recipe> exported_recipe(const fs::path& shims);

}  // namespace autobuild
