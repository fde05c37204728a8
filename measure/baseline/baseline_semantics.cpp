#include "measure/baseline/baseline_semantics.hpp"

#include <fmt/core.h>

#include "compilers/wrapper/rewriting/departures.hpp"
#include "measure/baseline/program_traits.hpp"
#include "project/binaries/elf_file.hpp"
#include "project/build/conventions.hpp"
#include "project/workspace/staging.hpp"

namespace autobuild {
namespace {

// Finds the semantics of each translation unit. Units with the same compiler and flags share one probe.
std::vector<Semantics> probe_units(const std::vector<BuildStep>& units, const fs::path& tree) {
  std::map<std::tuple<fs::path, Language, Words, fs::path>, Semantics> known;
  std::vector<Semantics> all;
  for (const BuildStep& unit : units) {
    const Words flags = flags_of_semantics(unit.flags);
    // A specs file may be named relative to where the compiler ran.
    const bool names_files = parse_command_line(flags, unit.language).has("-specs* --specs* --config*");
    const fs::path directory = names_files && fs::exists(unit.directory) ? unit.directory : tree;
    const auto [entry, is_new] = known.try_emplace({unit.compiler, unit.language, flags, directory});
    if (is_new) {
      entry->second = probe_semantics(unit.compiler, unit.language, flags, directory)
                          .value_or(Semantics{.family = unit.family});
    }
    all.push_back(entry->second);
  }
  return all;
}

Semantics most_usual(const std::vector<Semantics>& all) {
  std::vector<Semantics> distinct;
  for (const Semantics& each : all) {
    if (!is_among(each, distinct)) distinct.push_back(each);
  }
  return std::ranges::max(distinct, {}, [&](const Semantics& each) { return std::ranges::count(all, each); });
}

// A source can have flags of its own only if it is compiled by a command of its own. All other sources of a
// language share the strictest semantics that any of them has.
void sort_into_files(const std::vector<BuildStep>& units, const std::vector<Semantics>& semantics,
                     const Words& separate, const fs::path& tree, BaselineSemantics& baseline) {
  std::map<Language, std::vector<Semantics>> by_language;
  for (size_t index = 0; index < units.size(); ++index)
    by_language[units[index].language].push_back(semantics[index]);
  for (const auto& [language, all] : by_language) baseline.usual[language] = most_usual(all);
  std::map<std::string, Language> languages;
  for (size_t index = 0; index < units.size(); ++index) {
    const std::string file = units[index].source.lexically_relative(tree);
    const bool alone = std::ranges::binary_search(separate, file) && units[index].sources_in_command == 1;
    Semantics& kept = alone ? baseline.files.try_emplace(file, semantics[index]).first->second
                            : baseline.usual.at(units[index].language);
    kept = stricter_of(kept, semantics[index]);
    languages[file] = units[index].language;
  }
  std::erase_if(baseline.files,
                [&](const auto& each) { return each.second == baseline.usual.at(languages.at(each.first)); });
}

std::string open_rounding_of(const std::vector<BuildStep>& units, const std::vector<Semantics>& semantics,
                             const ProgramTraits& traits) {
  if (std::ranges::any_of(semantics, &Semantics::fast_math)) return "your build uses fast-math";
  if (std::ranges::any_of(semantics, [](const Semantics& each) { return each.fusing != Fusing::never; }) ||
      traits.has_fusing_functions)
    return "your build fuses multiplications and additions";
  if (traits.calls_vector_maths) return "your build calls vector maths functions";
  if (traits.has_reductions) return "OpenMP leaves the order of a reduction open";
  const auto rewrites_pow = [](const Semantics& each) {
    return is_clang_based(each.family) && each.optimised;
  };
  if (traits.has_constant_bases && std::ranges::any_of(semantics, rewrites_pow))
    return "your compiler puts other functions in the place of pow";
  const auto is_unoptimised_fortran = [](const BuildStep& unit) {
    return unit.language == Language::fortran && level_number(unit.level) == 0;
  };
  if (traits.has_high_powers && std::ranges::any_of(units, is_unoptimised_fortran))
    return "Fortran leaves open how a power is multiplied out";
  return "";
}

// A function appears once for each of its symbol versions. C++ functions and Fortran module procedures are
// left out, because compilers differ in the helpers that they export for those.
std::multiset<std::string> exported_functions(const fs::path& library) {
  std::multiset<std::string> names;
  for (const auto& [name, entry] : ElfFile(library).symbols(SHT_DYNSYM)) {
    if (entry.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(entry.st_info) == STT_FUNC &&
        ELF64_ST_BIND(entry.st_info) == STB_GLOBAL && !name.starts_with('_') && !contains(name, "."))
      names.insert(name);
  }
  return names;
}

bool all_have(const std::map<std::string, Hardening>& binaries, const std::string& protection) {
  return !binaries.empty() &&
         std::ranges::all_of(binaries, [&](const auto& each) { return each.second.contains(protection); });
}

// Adds to `flags` what one compiler needs to keep the semantics of one language, both for the usual files and
// for the exceptions. Returns the obstacle if the compiler cannot keep them.
std::string keep_for_language(const BaselineSemantics& baseline, const Toolchain& toolchain,
                              Language language, const Settings& settings, Flags& flags) {
  const bool rounding = settings.verify.allows_rounding();
  const auto known = baseline.usual.find(language);
  const Semantics usual = known != baseline.usual.end() ? known->second : Semantics();
  if (language == Language::fortran && toolchain.family == Family::clang && baseline.protects_fortran_stack)
    return "Flang has no stack protector, and your build has one";
  const bool is_named = !settings.compilers.empty();
  if (language == Language::fortran && usual.family != toolchain.family && !is_named) {
    if (std::string difference = fortran_difference(baseline.traits, rounding); !difference.empty())
      return difference;
  }
  const fs::path compiler = toolchain.compiles(language) ? toolchain.compiler(language) : fs::path();
  const std::optional<Semantics> probed =
      compiler.empty() ? std::nullopt : probe_semantics(compiler, language, {"-O2"});
  Semantics defaults = probed.value_or(Semantics{.position_independent = true});
  defaults.family = toolchain.family;
  const bool needs_pie =
      all_have(baseline.hardening, position_independence) && !defaults.position_independent;
  if (needs_pie) flags.program = {"-pie"};
  const bool fuses_anyway =
      probed && !rounding && toolchain.family == Family::gcc && fuses_when_forbidden(compiler, language);
  const auto flags_for = [&](const Semantics& semantics) {
    Words kept = flags_to_keep(semantics, defaults, language, baseline.traits, rounding);
    if (fuses_anyway) append(kept, flags_against_fusing(semantics, defaults));
    if (needs_pie) kept.emplace_back("-fPIE");
    return kept;
  };
  flags.compile[language] = flags_for(usual);
  Semantics strictest = usual;
  for (const auto& [file, own] : baseline.files) {
    // A C++ driver compiles a .c file as C++.
    const Language named = language_of_file(file).value_or(language);
    if (named != language && (baseline.usual.contains(named) || language != Language::cxx)) continue;
    strictest = stricter_of(strictest, own);
    if (flags_for(own) != flags.compile[language]) flags.files[file] = flags_for(own);
  }
  const Words& all = flags.semantics[language] = flags_for(strictest);
  const bool only_fusing = all.size() == 1 && all.front().starts_with("-ffp-contract");
  if (!probed || all.empty() || only_fusing || probe_semantics(compiler, language, all)) return "";
  return fmt::format("its {} compiler does not accept {}, which would keep what your build promises",
                     name_of(language), join(all));
}

}  // namespace

Effects BaselineSemantics::harmless_effects(const Settings& settings) const {
  Effects harmless{Effect::speed, Effect::chosen, Effect::untrained_speed};
  if (settings.verify.allows_rounding()) harmless.insert(Effect::rounding);
  if (!forbids_all_lto) harmless.insert(Effect::own_objects);
  if (hardening.empty()) return harmless;
  // Without errno to set, LLVM makes sqrt(x) of pow(x, 0.5).
  if (!traits.reads_errno && (!traits.calls_pow || settings.verify.allows_rounding()))
    harmless.insert(Effect::error_number);
  if (!traits.uses_exceptions && !traits.reports_exceptions) harmless.insert(Effect::exceptions);
  if (all_have(hardening, immediate_binding)) harmless.insert(Effect::binding);
  return harmless;
}

std::string BaselineSemantics::lacking_in_binaries(const fs::path& tree) const {
  for (const auto& [binary, wanted] : hardening) {
    if (!fs::exists(tree / binary)) continue;
    const Hardening present = hardening_of(tree / binary);
    for (const std::string& protection : wanted) {
      if (!present.contains(protection))
        return fmt::format("{} lacks {}, which your own build has", printable(binary), protection);
    }
  }
  for (const auto& [library, wanted] : exports) {
    Words lost;
    std::ranges::set_difference(wanted, exported_functions(tree / library), std::back_inserter(lost));
    if (!lost.empty() && fs::exists(tree / library))
      return fmt::format("{} does not export {} as your own build does", printable(library),
                         printable(lost.front()));
  }
  return "";
}

BaselineSemantics read_semantics(const std::vector<BuildStep>& steps, const Words& binaries,
                                 const fs::path& tree) {
  BaselineSemantics baseline;
  const std::vector<BuildStep> units = units_of(steps);
  std::set<fs::path> sources;
  for (const BuildStep& unit : units) sources.insert(unit.source);
  for (const fs::path& file : visible_files(tree)) {
    if (is_header(file)) sources.insert(file);
  }
  ProgramTraits& traits = baseline.traits;
  for (const fs::path& source : sources) add_source_traits(source, traits);
  // The binaries know better than the sources whether a maths function is called.
  traits.calls_maths = traits.calls_pow = false;
  for (const std::string& binary : binaries) {
    add_binary_traits(tree / binary, traits);
    baseline.hardening[binary] = hardening_of(tree / binary);
    if (contains(fs::path(binary).filename().string(), ".so"))
      baseline.exports[binary] = exported_functions(tree / binary);
  }
  if (std::ranges::none_of(units, [](const BuildStep& unit) { return contains(join(unit.flags), "openmp"); }))
    traits.has_reductions = traits.has_simd_reductions = false;
  baseline.protects_fortran_stack = std::ranges::any_of(units, [](const BuildStep& unit) {
    return unit.language == Language::fortran && contains(join(unit.flags), "-fstack-protector");
  });
  const std::vector<Semantics> semantics = probe_units(units, tree);
  sort_into_files(units, semantics, separate_sources(steps, tree), tree, baseline);
  baseline.forbids_all_lto = std::ranges::all_of(units, [](const BuildStep& unit) {
    CommandLine line = parse_command_line(unit.flags, unit.language);
    line.sources.push_back({unit.source, unit.language});
    return forbids_lto(line);
  });
  baseline.open_rounding = open_rounding_of(units, semantics, traits);
  return baseline;
}

KeptSemantics keep_semantics(const BaselineSemantics& baseline, const Toolchain& toolchain,
                             const std::set<Language>& languages, const Settings& settings) {
  KeptSemantics kept;
  for (const Language language : languages) {
    kept.obstacle = keep_for_language(baseline, toolchain, language, settings, kept.flags);
    if (!kept.obstacle.empty()) return kept;
  }
  // The project's own -ffp-contract has no effect on a target without FMA instructions, but would have one on
  // ours.
  if (!settings.verify.allows_rounding()) kept.flags.replaces = "-ffp-contract=*";
  if (all_have(baseline.hardening, immediate_binding)) kept.flags.link = {"-Wl,-z,relro,-z,now"};
  // Intel's compilers link their own libraries into a shared library dynamically, and the program would not
  // find them. Fortran's holds the open files, so there must be only one copy of it.
  const auto is_intel = [](const auto& usual) { return usual.second.family == Family::intel; };
  if (toolchain.family == Family::intel && !languages.contains(Language::fortran) &&
      std::ranges::none_of(baseline.usual, is_intel))
    kept.flags.link.emplace_back("-static-intel");
  return kept;
}

}  // namespace autobuild
