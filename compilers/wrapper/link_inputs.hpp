#pragma once

#include <functional>

#include "compilers/wrapper/command_line.hpp"
#include "support/paths.hpp"

namespace autobuild {

// Gives the file to link in another's place, or nothing to keep that one.
using Substitute = std::function<std::optional<fs::path>(const fs::path&)>;

// The arguments of a link, after `substitute` has seen each file that they name: directly, behind -Wl or
// -Xlinker, or as a library that -L or LIBRARY_PATH leads to. Paths are relative to the current folder.
Words substitute_link_inputs(const CommandLine& line, const Substitute& substitute);

// Those files.
std::vector<fs::path> link_inputs(const CommandLine& line);

// Where the linker is asked to list what it read, or an empty path.
fs::path link_dependency_file(const CommandLine& line);

}  // namespace autobuild
