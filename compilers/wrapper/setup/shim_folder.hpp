#pragma once

// A shim is a link to the wrapper under the name of a compiler, an archiver tool or a compiler cache.
//
//   FOLDER/bin/NAME  -> the wrapper
//   FOLDER/real/NAME -> the tool to run when there is no recipe, or the recipe names no compiler

#include "compilers/wrapper/toolchain.hpp"
#include "support/process/environment.hpp"

namespace autobuild {

using ToolPaths = std::map<std::string, fs::path>;  // by name

bool is_shim_folder(const fs::path& bin);

// What each tool's name leads to in these folders, looking through ccache's links and our own.
ToolPaths tools_in(const std::vector<fs::path>& folders);

// Makes each name lead to the toolchain's tool of that kind, where it has one.
void lead_to(const Toolchain& toolchain, ToolPaths& tools);

// Several processes may make the same folder at once.
void make_shims(const fs::path& folder, const ToolPaths& tools, const fs::path& wrapper);

// What a build needs in its environment, besides `bin` at the start of PATH.
Environment shim_variables(const std::string& bin);

}  // namespace autobuild
