#pragma once

#include <optional>
#include <string_view>

#include "compilers/language.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// The name under which CMake calls the wrapper, with the compiler as its first argument.
inline constexpr std::string_view launcher_name = "autobuild-launch";

enum class Tool { c, cxx, fortran, ar, ranlib, nm, launcher };

// Which tool a program name stands for, ignoring its version and host triple: "x86_64-linux-gnu-g++-12"
// compiles C++. Cross compilers and MPI wrappers are not recognised.
std::optional<Tool> tool_named(std::string_view name);

std::optional<Language> language_of(Tool tool);
Tool compiler_of(Language language);

// Whether the file is, or links to, a compiler cache such as ccache, or our own wrapper.
bool is_stand_in(const fs::path& file);

// Whether a file with a name such as `cc` only adds flags and calls the real compiler, as Cray's does. Our
// wrapper goes between it and the real compiler, so that its flags are kept.
bool wraps_a_compiler(const fs::path& file);

Family family_of(const fs::path& compiler);

}  // namespace autobuild
