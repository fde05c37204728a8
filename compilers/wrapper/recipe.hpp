#pragma once

#include <map>

#include "compilers/language.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace autobuild {

// Names the file that holds the recipe. Without it, the wrapper passes every command through.
inline constexpr const char* recipe_variable = "AUTOBUILD_RECIPE";

// Beside a set of shims: what its link steps need even without a recipe.
inline constexpr const char* link_flags_file = "link-flags";

// A configuration as one toolchain spells it.
struct Flags {
  std::map<Language, Words> compile;  // by the driver's language; given to link steps too
  Words link;
  std::string replaces;  // the project's flags to take out, as for matches_any
};

// What the baseline showed to be normal in this project. A file that departs from it does so on purpose.
struct Conventions {
  Family family = Family::gcc;
  std::string level;  // "-O2"; empty if it gives none
  std::string arch;   // "-march=..."; empty if it gives none
  Words probes;       // the sources of feature tests that its build runs, relative to its root
};

enum class ProfileMode { none, generate, use };

// All that the wrapper needs to know for one build.
struct Recipe {
  std::map<Language, fs::path> compilers;  // empty for the baseline, whose commands are only recorded
  Family family = Family::gcc;
  Flags flags;
  Conventions conventions;
  ProfileMode profile_mode = ProfileMode::none;
  fs::path profile;          // a folder
  bool configuring = false;  // every command is a probe
  fs::path root;             // of the tree that is being built
  fs::path off_limits;       // the user's own tree, while a copy is being built
  fs::path record;           // where to append what was compiled
};

// A private format between autobuild and its wrapper. It is never kept.
std::string pack(const Recipe& recipe);
Recipe unpack_recipe(std::string_view text);

// Words that each end in a zero byte.
std::string pack_words(const Words& words);
Words unpack_words(std::string_view text);

}  // namespace autobuild
