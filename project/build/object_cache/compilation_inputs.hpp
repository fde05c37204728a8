#pragma once

// Finds out everything that an object depends on. The compiler's own preprocessor is run for that each time,
// so a new header that hides an old one is noticed, as are a changed search path and another processor.

#include "compilers/wrapper/commands/command_line.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

struct Compilation {
  fs::path compiler;
  CommandLine line;
};

// The files that the compilation writes: its object, and its list of dependencies if it makes one. There are
// none if it reads or writes anything that is not understood here.
std::vector<fs::path> cacheable_outputs(const CommandLine& line);

// A hash of the compiler, the sources, the headers and the Fortran modules. As the compilation itself would,
// this writes the modules that a Fortran source defines. Returns nothing if the inputs cannot all be known,
// or if a source or header has changed since `unchanged_since`.
std::optional<std::string> digest_of_inputs(const Compilation& compilation,
                                            fs::file_time_type unchanged_since);

}  // namespace autobuild
