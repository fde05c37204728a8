#pragma once

#include "compilers/abilities.hpp"

namespace autobuild {

// Finds out by compiling which of `rows` the toolchain rejects, and notes that in `abilities`.
void probe(Abilities& abilities, const std::vector<OptionRow>& rows);

// What is installed for the table's rows to use: "libmimalloc", "bolt".
std::set<std::string> installed_facts(const Toolchain& toolchain);

}  // namespace autobuild
