#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compilers/configuration.hpp"
#include "compilers/effects.hpp"

namespace autobuild {

enum class Use {
  required,    // every configuration has one value of this option
  outline,     // the network ranks every combination of these and the required ones
  refinement,  // tried as a change to a leader
  repair,      // added only when a candidate's output differs
};

// What must be done again when an option changes.
enum class Reach {
  file,     // compiling; one file can have it alone
  project,  // compiling every file
  program,  // compiling and linking, and it is unusable unless each of the project's languages has it
  link,     // linking executables
  cuda,     // building with nvcc
  jvm,      // starting java
  variant,  // whatever the settings use it for
};

// How each compiler driver spells a value. One that has no entry takes that of the compiler it is built on,
// and what it then rejects is found by probing. "{target}" stands for the resolved target.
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

// What a value is expected to do to the logarithm of the speed, before this program has shown anything.
struct Odds {
  double mean = 0;
  double spread = 0;
};

// One value of one option.
struct OptionRow {
  std::string option;
  std::string value;
  Effects effects;  // all that it can change; a row that declares nothing is never offered
  Spellings flags;
  Odds odds;
  // Words that must all hold. Another option, as "polly" or "lto=thin"; a fact about the processor, the
  // machine, the program or the settings, as "+avx512f"; or either with "!" in front. "a|b" is one or the
  // other.
  std::string needs;
  std::string replaces;  // the project's flags that conflict with it, as for matches_any
  std::string group;     // options that are changed together
  Use use = Use::refinement;
  Reach reach = Reach::file;
  int since_gcc = 0;  // for what older versions accept, and do not do
};

std::span<const OptionRow> option_table();

// Null for an option of the user's own.
const OptionRow* find_row(const std::string& option, const std::string& value);

// The rows that a configuration selects for the project, in the table's order.
std::vector<const OptionRow*> rows_of(const Configuration& configuration);

// Has GCC's profiles know a function by its number in the file. GCC crashes on reading a thunk's profile that
// way.
inline constexpr std::string_view gcc_numbered_functions = "--param=profile-func-internal-id=1";

// The project's flags that go under every configuration, because leaving these options out means "off".
inline constexpr std::string_view always_replaced =
    "-flto -flto=* -fno-lto -flto-partition=* -ffat-lto-objects -fno-fat-lto-objects -fuse-linker-plugin "
    "-funroll-loops -funroll-all-loops -mprefer-vector-width=* -fprofile-use -fprofile-use=* "
    "-fprofile-instr-use=*";

}  // namespace autobuild
