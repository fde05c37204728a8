#pragma once

#include <vector>

#include "compilers/options/semantics.hpp"

namespace autobuild {

// Adds the traits that an executable or shared library shows by the functions that it imports.
void add_binary_traits(const fs::path& binary, ProgramTraits& traits);

// Adds the traits that only a source or a header shows. A match in a C comment counts too, which errs on the
// safe side.
void add_source_traits(const fs::path& source, ProgramTraits& traits);

// The files below `root` that are not hidden.
std::vector<fs::path> visible_files(const fs::path& root);

}  // namespace autobuild
