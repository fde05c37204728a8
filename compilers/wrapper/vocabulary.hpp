#pragma once

// What the wrapper knows of compilers' command lines, as patterns for matches_any.

#include <string_view>

namespace autobuild::vocabulary {

inline constexpr std::string_view takes_a_value =
    "-o -x -I -L -l -D -U -J -B -T -u -z -e -A -MF -MT -MQ -MJ -include -include-pch -imacros -isystem "
    "-idirafter -iquote -iprefix -iwithprefix -isysroot -Xlinker -Xassembler -Xpreprocessor -Xclang -Xflang "
    "-mllvm -mmlir --param --sysroot -module-dir -fintrinsic-modules-path -target -arch -dumpdir -dumpbase "
    "-dumpbase-ext -aux-info -specs -wrapper -rpath -module -align -fp-model -assume";
inline constexpr std::string_view only_preprocesses = "-E -M -MM";
inline constexpr std::string_view asks_the_compiler =
    "-dM -fsyntax-only -### --version --help* -dumpversion -print-*";
inline constexpr std::string_view makes_no_program = "-shared -r -nostdlib";
inline constexpr std::string_view levels = "-O -O0 -O1 -O2 -O3 -O4 -O5 -O6 -O9 -Os -Oz -Og -Ofast";
// These begin with -m, and say nothing of the target.
inline constexpr std::string_view not_for_the_target = "-mllvm -mmlir -mbranch-protection=* -mcmodel=*";
inline constexpr std::string_view instruction_sets =
    "-march=* -mcpu=* -msse* -mssse3 -mavx* -mfma* -mf16c -mbmi* -mlzcnt -mpopcnt -maes -mvaes -mpclmul "
    "-mvpclmulqdq -msha* -mgfni -mamx* -mxop";
inline constexpr std::string_view asks_for_lto = "-flto -flto=*";
inline constexpr std::string_view debug_information = "-g -g1 -g2 -g3 -ggdb* -gdwarf*";
// Code that is built with one of these flags is meant for testing or analysis.
inline constexpr std::string_view instrumentation =
    "-fsanitize=* --coverage -coverage -fprofile-arcs -ftest-coverage -pg -fprofile-generate* "
    "-fprofile-instr-generate*";
// Code that is built with one of these cannot count on the C library, or on the 64-bit instruction set.
inline constexpr std::string_view other_environments =
    "-m16 -m32 -mx32 -ffreestanding -mcmodel=kernel -mgeneral-regs-only";
inline constexpr std::string_view makes_library_code = "-fPIC -fpic -shared";
// These flags are offered when the executables are known not to notice them. A program that loads one of the
// project's libraries might.
inline constexpr std::string_view only_for_executables =
    "-fno-plt -fno-math-errno -fno-trapping-math -Wl,-z,relro,-z,now";
// At a link these add code that flushes subnormal numbers to zero in the whole process.
inline constexpr std::string_view sets_the_rounding_mode = "-ffast-math -funsafe-math-optimizations";
inline constexpr std::string_view parts_of_fast_math =
    "-fno-math-errno -fassociative-math -freciprocal-math -fno-signed-zeros -fno-trapping-math "
    "-ffinite-math-only";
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

inline constexpr std::string_view compiler_launchers = "ccache sccache buildcache distcc icecc";

#ifdef __aarch64__
inline constexpr std::string_view host_triple_start = "aarch64-";
#else
inline constexpr std::string_view host_triple_start = "x86_64-";
#endif

// Clang stops at old C and C++ that GCC only warns of.
inline constexpr std::string_view clang_leniency =
    "-Wno-unknown-warning-option -Wno-error=implicit-function-declaration -Wno-error=implicit-int "
    "-Wno-error=int-conversion -Wno-error=incompatible-function-pointer-types "
    "-Wno-error=reserved-user-defined-literal -Wno-error=enum-constexpr-conversion -Wno-error=register "
    "-Wno-error=c++11-narrowing";

}  // namespace autobuild::vocabulary
