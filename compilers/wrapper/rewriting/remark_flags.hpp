#pragma once

#include "compilers/wrapper/commands/command_line.hpp"

namespace autobuild {

// The flags that make a compilation write its vectoriser's remarks to a file in `folder`. There are none for
// a command that leaves the vectoriser to the link, or for a compiler other than GCC, Clang and Flang.
Words remark_flags(const CommandLine& line, Family family, const fs::path& folder);

}  // namespace autobuild
