#pragma once

#include <vector>

#include "compilers/language.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace autobuild {

// One source file that a compiler was given, or one command that compiled none: a link, or assembly.
struct BuildStep {
  bool failed = false;
  bool probe = false;  // a feature test, or code for another machine; neither is tuned
  bool quiet = false;  // its diagnostics went to /dev/null, as those of a Makefile's feature test do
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
  std::string name;              // as step_name gives it
  bool preprocesses = false;     // and makes no code; it is recorded only because it may be a feature test
  bool untuned = false;          // it was left as a debug or instrumented build
  std::vector<fs::path> inputs;  // of a link: its objects, archives and the libraries that -L leads to
};

// One write to the end of the file, so that parallel compilations do not mix.
void record_steps(const fs::path& record, const std::vector<BuildStep>& steps);

std::vector<BuildStep> parse_steps(std::string_view text);

}  // namespace autobuild
