#pragma once

#include "compilers/toolchains/installed_toolchains.hpp"

namespace autobuild {

// What -march=native means to this compiler on the machine where `query` runs, as explicit flags that can be
// stored and used elsewhere. They name the processor, and each instruction set in which this one differs from
// it. The result is empty if the compiler gives no answer.
Words resolve_native_target(const Toolchain& toolchain, bool arm, const CompilerQuery& query);

// A target that the user named: "x86-64-v3", "armv8.2-a", "neoverse-v1".
Words named_target(Family family, const std::string& name);

// The x86 extensions that code for a named target may use, and the processor lacks.
Words extensions_beyond_native(const Toolchain& toolchain, const std::string& name,
                               const CompilerQuery& query);

// Translates target flags for a Fortran compiler. Flang lacks -mavx2 and the like, and takes the same
// features through -Xflang. Intel's Fortran has no such flags.
Words target_for_fortran(Family family, const Words& target);

}  // namespace autobuild
