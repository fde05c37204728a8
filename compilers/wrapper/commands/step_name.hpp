#pragma once

#include "compilers/wrapper/commands/command_line.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// In each of these, `directory` is where the command runs.

// The source's path from the project's root.
std::string name_in_project(const SourceFile& source, const fs::path& root, const fs::path& directory);

// Names a command in the same way wherever the tree lies, and whichever generator CMake used. The name tells
// apart the static and the shared build of one source. A plain link is named after its output.
std::string step_name(const CommandLine& line, const fs::path& root, const fs::path& directory);

// The step's name in a form that can be a file name, for the PGO data of a command that has sources.
std::string profile_key(const CommandLine& line, const fs::path& root, const fs::path& directory);

// The folder, at or above `directory` or the command's source, that holds the most of these relative paths.
fs::path find_root(const Words& landmarks, const CommandLine& line, const fs::path& directory);

}  // namespace autobuild
