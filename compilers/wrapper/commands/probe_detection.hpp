#pragma once

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Whether a command is one of the build system's feature tests. Those get the toolchain and none of the
// tuning flags, which would change what they find. `directory` is where the command runs.
bool is_probe(const CommandLine& line, const Recipe& recipe, const fs::path& directory);

// Whether a script called `configure` is among this process's ancestors below autobuild.
bool is_run_by_configure();

}  // namespace autobuild
