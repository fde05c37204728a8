#pragma once

// The files that a Fortran source reads without the preprocessor. Where the text leaves a doubt, more files
// are listed than the compiler reads, and never fewer.

#include <set>

#include "compilers/wrapper/commands/command_line.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

struct FortranInputs {
  std::set<fs::path> included;
  std::set<fs::path> modules;
};

// Returns nothing if an included file cannot be found.
std::optional<FortranInputs> fortran_inputs(const CommandLine& line, const std::string& preprocessed,
                                            Family family);

}  // namespace autobuild
