#pragma once

#include "compilers/installed_toolchains.hpp"

namespace autobuild {

// What -march=native means to this compiler where `query` runs it, as explicit flags that can be stored and
// used elsewhere: the named processor, and each instruction set in which this one departs from it. Empty if
// it has no answer.
Words resolve_native_target(const Toolchain& toolchain, bool arm, const CompilerQuery& query);

// A target that the user named: "x86-64-v3", "armv8.2-a", "neoverse-v1".
Words named_target(Family family, const std::string& name);

// The x86 extensions that code for a named target may use, and the processor lacks.
Words extensions_beyond_native(const Toolchain& toolchain, const std::string& name,
                               const CompilerQuery& query);

// Flang has no -mavx2 and the like, and takes the same features by a longer road. Intel's Fortran has none.
Words target_for_fortran(Family family, const Words& target);

}  // namespace autobuild
