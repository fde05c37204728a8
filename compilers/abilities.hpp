#pragma once

#include <set>

#include "compilers/option_table.hpp"
#include "compilers/toolchain.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The rows of the option table that a toolchain really accepts, for one project's languages and one target.
struct Abilities {
  Toolchain toolchain;
  Words target;
  std::set<Language> languages;
  std::set<std::pair<const OptionRow*, Language>> accepted;

  bool offers(const OptionRow& row) const;
  Flags spell(const Configuration& configuration) const;
};

// Finds out by compiling. The toolchain must compile all of `languages`.
Abilities probe_abilities(const Toolchain& toolchain, const Words& target,
                          const std::set<Language>& languages);

}  // namespace autobuild
