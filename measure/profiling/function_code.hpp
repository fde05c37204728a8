#pragma once

#include <set>

#include "features/code_features.hpp"
#include "measure/prepare.hpp"

namespace autobuild {

// Describes what the slot's build made of the functions with these source names, as far as the binaries have
// them: their machine code, and the compiler's remarks if the build kept those. All copies and parts of a
// function count together, except the parts that the compiler set aside as cold.
std::map<std::string, CodeFeatures> code_of_functions(const std::set<std::string>& names,
                                                      const std::set<fs::path>& binaries,
                                                      Workspace& workspace, const std::string& slot);

// Empties the folder in which code_of_functions looks for a slot's remarks, and returns it for a Recipe.
fs::path fresh_remarks_folder(const Workspace& workspace, const std::string& slot);

// Compiles these sources again in a copy of the baseline, to get the remarks of the project's own compilers.
// If no source is named, it compiles all.
void gather_own_remarks(const PreparedProject& project, const std::set<fs::path>& sources);

}  // namespace autobuild
