#pragma once

#include <set>

#include "compilers/options/option_table.hpp"
#include "compilers/toolchains/installed_toolchains.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// Which rows of the option table a toolchain supports, and how it spells them, for one project's languages
// and one target.
struct SupportedFlags {
  Toolchain toolchain;
  Words target;
  std::set<Language> languages;
  // The choices that probing found it to reject. C stands for C++ too, as their drivers are one program.
  std::set<std::pair<Choice, Language>> rejected;
  Flags semantics;  // what every configuration needs in order to build the same program as the baseline
  bool baseline_vectorises = false;

  // The flags of one row for one language. They are empty if the compiler lacks the option.
  Words flags_of(const OptionRow& row, Language language) const;
  bool offers(const OptionRow& row) const;
  // It leaves out the flags of a second compiler.
  Flags spell(const Configuration& whole) const;
  // One choice as a user would type it, or a few words if it is no plain flag.
  std::string flag_for(const Choice& choice) const;
};

}  // namespace autobuild
