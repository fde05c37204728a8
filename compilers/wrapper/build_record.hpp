#pragma once

#include <vector>

#include "compilers/language.hpp"
#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// One step of a build: a source file that a compiler was given, or a command without sources, such as a link.
struct BuildStep {
  bool failed = false;
  bool probe = false;  // Whether it is a feature test or code for another machine, neither of which is tuned.
  bool quiet = false;  // Whether its diagnostics went to /dev/null, as those of a Makefile's feature test do.
  Language language = Language::c;
  Family family = Family::gcc;
  fs::path source;  // absolute; empty for a link
  fs::path output;  // absolute
  std::string level;
  std::string arch;
  bool lto = false;
  bool openmp = false;
  bool threads = false;
  bool statically_linked = false;
  fs::path compiler;
  fs::path directory;  // where the command ran
  Words flags;         // the command's options, as the project gave them
  size_t sources_in_command = 0;
  std::string name;  // as step_name gives it
  // Whether it only preprocesses. Such a step is recorded because it may be a feature test.
  bool preprocesses = false;
  bool untuned = false;          // it was left as a debug or instrumented build
  std::vector<fs::path> inputs;  // For a link, its objects, its archives and the libraries that -L leads to.
  std::vector<fs::path> outside_includes;  // Its folders of headers outside the project and /usr.
};

// Appends the steps with a single write, so that parallel compilations do not mix their records.
void record_steps(const fs::path& record, const std::vector<BuildStep>& steps);

std::vector<BuildStep> parse_steps(std::string_view text);

}  // namespace autobuild
