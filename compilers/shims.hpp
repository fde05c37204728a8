#pragma once

#include "compilers/installed_toolchains.hpp"
#include "support/environment.hpp"

namespace autobuild {

// The ways in to a build that names its compiler by an absolute path, which PATH cannot catch.
// Each such path becomes a bare name, and the shim of that name leads to it.
class CompilerOverrides {
 public:
  // Looks at CC and its kin in `environment` and our own, and at what the MPI wrappers call.
  explicit CompilerOverrides(const Environment& environment);

  // Asks the Makefile in `directory`, if there is one, for its compilers. `prefix` goes before `make`.
  void add_makefile(const fs::path& directory, Words prefix = {});

  // "CC=/opt/gcc/bin/gcc" becomes "CC=gcc", wherever it stands in the text.
  std::string redirect(const std::string& text);

  // The build's environment, with the overrides.
  const Environment& environment() const { return environment_; }
  const std::map<std::string, fs::path>& compilers() const { return compilers_; }
  std::vector<fs::path> folders() const;
  // What the Makefile's variables must be set to.
  const Environment& make_variables() const { return make_variables_; }

 private:
  std::optional<std::string> by_name(const std::string& command);
  Environment environment_;
  Environment make_variables_;
  std::map<std::string, fs::path> compilers_;
};

// The environment in which a build's compilers are the wrapper, following the file `recipe`.
// Without a toolchain they lead to the project's own compilers.
//
// The shims live under the data folder and are never removed, because CMake remembers their paths.
// Each set leads to one toolchain for good, so a build folder stays true to how it was configured.
Environment wrapper_environment(const CompilerOverrides& overrides, const Toolchain* toolchain,
                                const fs::path& recipe);

// What the wrapper compiles and links into a program for heap=huge.
fs::path huge_heap_source();

}  // namespace autobuild
