#pragma once

// A library that the project installs or loads as a plugin. It will be used by programs that other compilers
// built.

#include "compilers/wrapper/toolchain.hpp"
#include "project/build/builder.hpp"

namespace autobuild {

struct PublicLibrary {
  std::string name;
  Family family = Family::gcc;
  bool uses_openmp = false;
  bool has_fortran = false;
};

// Finds the baseline's public libraries.
std::vector<PublicLibrary> find_public_libraries(const Builder& builder, Workspace& workspace);

// Why the users of one of these could not link or load it if this toolchain built it. Empty if they could.
std::string obstacle_for(const std::vector<PublicLibrary>& libraries, const Toolchain& toolchain);

}  // namespace autobuild
