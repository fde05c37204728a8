#pragma once

#include "compilers/toolchains/installed_toolchains.hpp"
#include "support/process/environment.hpp"

namespace autobuild {

// Handles builds that name their compiler by an absolute path, which shims on PATH cannot intercept. Each
// such path is replaced by a bare name, and the shim of that name leads to the path.
class CompilerOverrides {
 public:
  // Looks at CC and similar variables in `environment` and in our own, and at the compilers that the MPI
  // wrappers call.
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

// The environment in which a build's compilers are the wrapper, which follows the file `recipe`. Without a
// toolchain, the wrapper calls the project's own compilers.
//
// The shims live under the data folder and are never removed, because CMake remembers their paths. Each set
// of shims always leads to the same toolchain, so a build folder keeps the compiler that it was configured
// with.
Environment wrapper_environment(const CompilerOverrides& overrides, const Toolchain* toolchain,
                                const fs::path& recipe);

// What the wrapper compiles and links into a program for heap=huge.
fs::path huge_heap_source();

}  // namespace autobuild
