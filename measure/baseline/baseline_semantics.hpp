#pragma once

// What the project's own build (the baseline) lets the program rely on: overflow rules, rounding, hardening
// and exported functions. Every candidate gets the flags that keep the same promises.

#include "compilers/options/effects.hpp"
#include "compilers/options/semantics.hpp"
#include "compilers/toolchains/installed_toolchains.hpp"
#include "compilers/wrapper/build_record.hpp"
#include "compilers/wrapper/recipe.hpp"
#include "project/binaries/hardening.hpp"
#include "project/settings/settings.hpp"

namespace autobuild {

struct BaselineSemantics {
  std::map<Language, Semantics> usual;
  // The sources whose semantics differ from the usual ones, by their path in the project.
  std::map<std::string, Semantics> files;
  std::map<std::string, Hardening> hardening;                 // by executable or shared library
  std::map<std::string, std::multiset<std::string>> exports;  // each shared library's functions
  bool forbids_all_lto = false;
  bool protects_fortran_stack = false;
  ProgramTraits traits;
  // Why no other build can promise bit-identical floating-point results, such as "your build uses fast-math".
  // It is empty if another build can.
  std::string open_rounding;

  // The side effects of options that this program cannot notice, or that the settings permit.
  Effects harmless_effects(const Settings& settings) const;
  // Names, in a sentence, a protection or an exported function that the baseline has and a binary in `tree`
  // lacks. The result is empty if nothing is lacking.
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
