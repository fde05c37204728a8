#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compilers/configuration.hpp"

namespace autobuild {

enum class Use {
  required,  // every configuration has one value of this option
  searched,
  repair,  // added only when a candidate's output differs
};

// How one compiler driver spells a value. "{target}" stands for the resolved target.
struct Spelling {
  std::string_view flags;  // for compiling and linking; empty if the driver has no such option
  std::string_view link;   // for linking only
  int since = 0;           // major version
};

// One value of one option.
struct OptionRow {
  std::string_view option;
  std::string_view value;
  Spelling gcc;
  Spelling clang;
  Spelling flang;
  Use use = Use::searched;
  std::string_view replaces;      // the project's flags that conflict with it, as for matches_any
  std::string_view needs_option;  // pointless without this other option
  std::string_view needs_isa;     // pointless on a processor without this instruction set
  bool whole_program = false;     // unusable unless each of the project's languages has it
  bool changes_rounding = false;  // lets the compiler fuse a multiplication and an addition

  const Spelling& spelling(Family family, Language language) const {
    return family == Family::gcc ? gcc : language == Language::fortran ? flang : clang;
  }
};

std::span<const OptionRow> option_table();

// The rows that a configuration selects, in the table's order.
std::vector<const OptionRow*> rows_of(const Configuration& configuration);

// The project's flags that go under every configuration, because leaving these options out means "off".
inline constexpr std::string_view always_replaced =
    "-flto -flto=* -fno-lto -flto-partition=* -ffat-lto-objects -fno-fat-lto-objects -fuse-linker-plugin "
    "-funroll-loops -funroll-all-loops -mprefer-vector-width=* -fprofile-use -fprofile-use=* "
    "-fprofile-instr-use=*";

}  // namespace autobuild
