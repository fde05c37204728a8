#pragma once

#include "compilers/wrapper/toolchain.hpp"

namespace autobuild {

// A CompilerQuery that runs its command on this machine.
std::string ask_here(const Words& argv);

// Every compiler in `first`, on PATH and in the distributions' usual places.
// GCC comes before Clang, and newer before older.
// Each of the `named` compilers that is not found so is looked for as an environment module.
std::vector<Toolchain> discover_toolchains(const std::vector<fs::path>& first = {}, const Words& named = {});

// Those that the user named, as "gcc-12", "clang" or "gfortran-13". All of them for no names.
// Throws UsageError for one that is not installed.
std::vector<Toolchain> choose_toolchains(const std::vector<Toolchain>& installed, const Words& names);

}  // namespace autobuild
