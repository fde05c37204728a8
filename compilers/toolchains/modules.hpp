#pragma once

// Compilers that come from Lmod or Environment Modules.
//
// Loading a module can swap the MPI and the libraries that the project's own build has. So a module's
// variables reach only its own compilers and tools, each of which is started through a small script that sets
// them.

#include "compilers/wrapper/toolchain.hpp"

namespace autobuild {

// The available modules whose names suggest a compiler.
Words compiler_modules();

// The toolchain that the module puts on PATH, without BOLT. There is none if the module cannot be loaded, or
// has no C compiler.
std::optional<Toolchain> load_toolchain(const std::string& module);

}  // namespace autobuild
