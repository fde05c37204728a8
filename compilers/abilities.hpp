#pragma once

#include <set>

#include "compilers/installed_toolchains.hpp"
#include "compilers/option_table.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// What a toolchain makes of the option table, for one project's languages and one target.
struct Abilities {
  Toolchain toolchain;
  Words target;
  std::set<Language> languages;
  std::set<std::pair<Choice, Language>> rejected;  // C stands for C++ too, as their drivers are one program
  Flags semantics;  // what every configuration needs in order to build the same program as the baseline
  bool baseline_vectorises = false;

  // Empty if the driver lacks it.
  Words flags_of(const OptionRow& row, Language language) const;
  bool offers(const OptionRow& row) const;
  Flags spell(const Configuration& configuration) const;
  // One choice as a user would type it, or else in a few words.
  std::string flag_for(const Choice& choice) const;
};

}  // namespace autobuild
