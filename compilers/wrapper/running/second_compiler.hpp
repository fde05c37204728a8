#pragma once

// Some hot files may be compiled by a second toolchain. Whether that is safe is checked at every compilation,
// since the sources may have changed since the tuning.

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Part of the message for a file that cannot have the second compiler. The file's name comes before it.
inline constexpr std::string_view keeps_first_compiler = " cannot have another compiler than the rest: ";

// The recipe under which the second compiler carries out this command, or nothing if the command is the first
// compiler's. A file for which the second is unsafe gets the first, or in a trial a Failure.
std::optional<Recipe> recipe_for_second_compiler(const CommandLine& line, Language driver,
                                                 const Recipe& recipe);

}  // namespace autobuild
