#pragma once

#include <vector>

#include "compilers/semantics.hpp"

namespace autobuild {

// What the build's executables and shared libraries show, by the functions that they import.
void add_binary_traits(const fs::path& binary, ProgramTraits& traits);

// What only a source or a header shows. A match in a comment of C counts too, which errs on the safe side.
void add_source_traits(const fs::path& source, ProgramTraits& traits);

// The files below `root` that are not hidden.
std::vector<fs::path> visible_files(const fs::path& root);

}  // namespace autobuild
