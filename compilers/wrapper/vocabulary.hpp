#pragma once

// What the wrapper knows of compilers' command lines, as patterns for matches_any. The script in an
// exported file is given the same tables.

#include <string_view>

namespace autobuild::vocabulary {

inline constexpr std::string_view takes_a_value =
    "-o -x -I -L -l -D -U -J -B -T -u -z -e -A -MF -MT -MQ -MJ -include -include-pch -imacros -isystem "
    "-idirafter -iquote -iprefix -iwithprefix -isysroot -Xlinker -Xassembler -Xpreprocessor -Xclang -Xflang "
    "-mllvm -mmlir --param --sysroot -module-dir -fintrinsic-modules-path -target -arch -dumpdir -dumpbase "
    "-dumpbase-ext -aux-info -specs -wrapper -rpath -module -align -fp-model -assume";
inline constexpr std::string_view makes_no_code =
    "-E -M -MM -fsyntax-only -### --version --help* -dumpversion -print-*";
inline constexpr std::string_view makes_no_program = "-shared -r -nostdlib";
inline constexpr std::string_view levels = "-O -O0 -O1 -O2 -O3 -O4 -O5 -O6 -O9 -Os -Oz -Og -Ofast";
// These begin with -m, and say nothing of the target.
inline constexpr std::string_view not_for_the_target = "-mllvm -mmlir -mreassociate -mbranch-protection=*";
inline constexpr std::string_view fatal_warnings = "-Werror -Werror=* -pedantic-errors";

inline constexpr std::string_view c_extensions = ".c .i";
inline constexpr std::string_view cxx_extensions = ".cc .cp .cxx .cpp .CPP .c++ .C .ii .cppm .ixx";
// In either letter case.
inline constexpr std::string_view fortran_extensions = ".f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .f18";

inline constexpr std::string_view probe_files =
    "conftest* CMakeCCompilerId* CMakeCXXCompilerId* CMakeFortranCompilerId*";
inline constexpr std::string_view probe_folders = "CMakeTmp CMakeScratch meson-private .sconf_temp";

inline constexpr std::string_view c_compilers = "cc gcc clang icx nvc";
inline constexpr std::string_view cxx_compilers = "c++ g++ clang++ icpx nvc++";
inline constexpr std::string_view fortran_compilers = "f77 f95 gfortran flang flang-new ifx nvfortran";

// Clang stops at old C that GCC only warns of.
inline constexpr std::string_view clang_leniency =
    "-Wno-unknown-warning-option -Wno-error=implicit-function-declaration -Wno-error=implicit-int "
    "-Wno-error=int-conversion -Wno-error=incompatible-function-pointer-types";

}  // namespace autobuild::vocabulary
