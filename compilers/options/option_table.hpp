#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compilers/options/configuration.hpp"
#include "compilers/options/effects.hpp"

namespace autobuild {

// The table of every option that a tuning can try, with one row for each value. To add an option, add a row
// in option_table.cpp.
//
// A configuration's outline is its few main choices: compiler, level, target, LTO, PGO and the like. The
// network ranks all outlines. Every other option is a refinement, which the search tries as a change to a
// good configuration.
enum class Use {
  required,    // every configuration has one value of this option
  outline,     // the network ranks every combination of these and the required ones
  refinement,  // tried as a change to a leader
  repair,      // added only when a candidate's output differs
};

// What must be done again when an option's value changes.
enum class Scope {
  file,     // compiling; one file can have it alone
  project,  // compiling every file
  program,  // compiling and linking, and it is unusable unless each of the project's languages has it
  link,     // linking executables
  cuda,     // building with nvcc
  jvm,      // starting java
  variant,  // whatever the settings use it for
};

// How each compiler driver spells a value. A driver without an entry uses that of the compiler it is built
// on, and probing finds out what it rejects. "{target}" stands for the resolved target.
struct Spellings {
  std::string all;  // for every driver but Intel's Fortran and NVIDIA's
  std::string gcc;
  std::string llvm;  // for Clang, Flang and those built on them
  std::string clang;
  std::string flang;
  std::string icx;
  std::string ifx;
  std::string aocc;
  std::string nvhpc;
  std::string foreign;  // for nvcc or java, which the wrapper does not stand in for

  const std::string& of(Family family, Language language) const;
};

// The expected effect of a value on the logarithm of the speed, before any trial of this program.
struct Prior {
  double mean = 0;
  double spread = 0;
};

// One value of one option.
struct OptionRow {
  std::string option;
  std::string value;
  Effects effects;  // Everything that it can change. A row that declares no effect is never offered.
  Spellings flags;
  Prior prior;
  // Conditions that must all hold, separated by spaces. Each is another option, such as "polly" or
  // "lto=thin", or a condition of the processor, the machine, the program or the settings, such as
  // "+avx512f". A "!" in front negates one, and "a|b" means either.
  std::string needs;
  std::string replaces;  // the project's flags that conflict with it, as for matches_any
  std::string group;     // options that are changed together
  Use use = Use::refinement;
  Scope scope = Scope::file;
  // The first version of GCC that implements it. Older ones accept the flag and ignore it.
  int since_gcc = 0;
};

std::span<const OptionRow> option_table();

// Null for an option of the user's own.
const OptionRow* find_row(const std::string& option, const std::string& value);

// The rows that a configuration selects for the project, in the table's order.
std::vector<const OptionRow*> rows_of(const Configuration& configuration);

// Makes GCC's PGO data identify a function by its number in the file. GCC crashes when it reads a thunk's
// data that way, so programs with thunks go without it.
inline constexpr std::string_view gcc_numbered_functions = "--param=profile-func-internal-id=1";

// The project's own flags that are removed under every configuration, because leaving these options out means
// "off".
inline constexpr std::string_view always_replaced =
    "-flto -flto=* -fno-lto -flto-partition=* -ffat-lto-objects -fno-fat-lto-objects -fuse-linker-plugin "
    "-funroll-loops -funroll-all-loops -mprefer-vector-width=* -fprofile-use -fprofile-use=* "
    "-fprofile-instr-use=*";

}  // namespace autobuild
