#pragma once

// An exported file cannot count on a build to honour CC or CFLAGS, any more than a tuning can. So it carries
// the wrapper with it, as a Bash script that also holds the flags and the profiles.

#include <set>

#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

struct ScriptContents {
  std::string toolchain;  // "clang-19"
  Recipe recipe;
  std::set<Language> needed;               // the languages that the tuning built
  std::set<std::string> instruction_sets;  // a processor that lacks one gets the project's own build
  std::vector<fs::path> compiler_folders;  // that the project names
};

// `bash SCRIPT FOLDER` unpacks into the folder, and prints what to put first on PATH, if anything.
std::string standalone_script(const ScriptContents& contents);

// One word for Bash, on one line, that means exactly `text`.
std::string bash_word(const std::string& text);

// A file of tuner/export/templates.
std::string export_template(const std::string& name);

}  // namespace autobuild
