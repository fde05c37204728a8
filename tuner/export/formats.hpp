#pragma once

// The frames that make each build system run the script.

#include <set>
#include <span>

#include "compilers/language.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace autobuild {

struct ExportParts {
  Words header;  // lines for people
  std::string script;
  std::set<Language> languages;
  Environment environment;     // of the settings, for what is not set already
  Environment make_variables;  // that name a compiler by its path
  std::string build_type;      // CMake's, where the user gives none; empty to leave that to the project
  std::string name;            // of the exported file, within the project
};

struct ExportFormat {
  std::string_view name;
  std::string_view usage;  // with FILE for the file
  bool carries_environment;
  std::string (*write)(const ExportParts& parts);
};

std::span<const ExportFormat> export_formats();

}  // namespace autobuild
