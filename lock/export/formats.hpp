#pragma once

// The export formats. Each one wraps the script of script.hpp in the text that makes its build system run it.
// To add a format, write its template and its function, and add a row to the table in formats.cpp.

#include <set>
#include <span>

#include "compilers/language.hpp"
#include "support/process/environment.hpp"
#include "support/text/text.hpp"

namespace autobuild {

struct ExportParts {
  Words header;  // The comment at the top of the file.
  std::string script;
  std::set<Language> languages;
  Environment environment;     // The settings' variables, which the file sets unless they are set already.
  Environment make_variables;  // Make variables that name a compiler by its path.
  // The CMake build type to use if the user gives none. If empty, the project decides.
  std::string build_type;
  std::string name;  // The exported file's path within the project.
};

struct ExportFormat {
  std::string_view name;
  std::string_view usage;  // The command that uses the file, in which FILE stands for its name.
  bool carries_environment;
  std::string (*write)(const ExportParts& parts);
};

std::span<const ExportFormat> export_formats();

}  // namespace autobuild
