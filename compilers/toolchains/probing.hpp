#pragma once

#include "compilers/toolchains/supported_flags.hpp"

namespace autobuild {

// Finds out by compiling which of `rows` the toolchain rejects, and notes that in `abilities`.
void probe(SupportedFlags& supported, const std::vector<OptionRow>& rows);

// The conditions that installed tools and libraries meet, such as "libmimalloc" and "bolt".
std::set<std::string> installed_conditions(const Toolchain& toolchain);

}  // namespace autobuild
