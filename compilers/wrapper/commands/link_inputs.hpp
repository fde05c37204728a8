#pragma once

#include <functional>

#include "compilers/wrapper/commands/command_line.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// Returns the file to link in place of the given one, or nothing to keep it.
using Substitute = std::function<std::optional<fs::path>(const fs::path&)>;

// Calls `substitute` for each file that a link's arguments name (directly, after -Wl or -Xlinker, or as a
// library that -L or LIBRARY_PATH leads to), and returns the arguments with the substitutes. Paths are
// relative to the current folder.
Words substitute_link_inputs(const CommandLine& line, const Substitute& substitute);

// The files that a link reads, found in the same way.
std::vector<fs::path> link_inputs(const CommandLine& line);

// Where the linker is asked to list what it read, or an empty path.
fs::path link_dependency_file(const CommandLine& line);

}  // namespace autobuild
