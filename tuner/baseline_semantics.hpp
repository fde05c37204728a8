#pragma once

// What the project's own build lets the program rely on, and how a candidate is given the same.

#include "compilers/effects.hpp"
#include "compilers/installed_toolchains.hpp"
#include "compilers/semantics.hpp"
#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/recipe.hpp"
#include "project/hardening.hpp"
#include "project/settings.hpp"

namespace autobuild {

struct BaselineSemantics {
  std::map<Language, Semantics> usual;
  std::map<std::string, Semantics> files;      // the sources that depart from that, relative to the project
  std::map<std::string, Hardening> hardening;  // by executable or shared library
  std::map<std::string, std::multiset<std::string>> exports;  // each shared library's functions
  bool forbids_all_lto = false;
  ProgramTraits traits;
  // Why no other build can promise the same bits, as "your build uses fast-math". Empty if one can.
  std::string open_rounding;

  // The effects that this program cannot notice, or that the settings permit.
  Effects harmless_effects(const Settings& settings) const;
  // A protection or an exported function of the baseline's that a binary in `tree` lacks, as a sentence.
  // Empty if there is none.
  std::string lacking_in_binaries(const fs::path& tree) const;
};

// The baseline must be in `tree`. `binaries` are relative to it.
BaselineSemantics read_semantics(const std::vector<BuildStep>& steps, const Words& binaries,
                                 const fs::path& tree);

struct KeptSemantics {
  Flags flags;
  std::string obstacle;  // why this toolchain cannot build the same program; empty if it can
};

KeptSemantics keep_semantics(const BaselineSemantics& baseline, const Toolchain& toolchain,
                             const std::set<Language>& languages, const Settings& settings);

}  // namespace autobuild
