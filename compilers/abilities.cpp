#include "compilers/abilities.hpp"

#include "compilers/target.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/locations.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"

namespace autobuild {
namespace {

// The C and C++ drivers are one program, so one probe serves both.
Language probed_as(Language language) { return language == Language::cxx ? Language::c : language; }

Words flags_of(const OptionRow& row, const Abilities& abilities, Language language) {
  const Family family = abilities.toolchain.family;
  const std::string_view flags = row.spelling(family, language).flags;
  if (flags != "{target}") return split(flags);
  return family == Family::clang && language == Language::fortran ? target_for_flang(abilities.target)
                                                                  : abilities.target;
}

// Successes are remembered. A failure is tried again, since the user may have installed what it lacked.
bool compiles_silently(Words argv, Language language) {
  const auto built = fs::last_write_time(argv[0]).time_since_epoch().count();
  const fs::path remembered = cache_home() / "probes" / hash_of(pack_words(argv) + std::to_string(built));
  if (fs::exists(remembered)) return true;
  const TemporaryDirectory scratch;
  const bool fortran = language == Language::fortran;
  argv.emplace_back(fortran ? "probe.f90" : "probe.c");
  write_file(scratch.path() / argv.back(), fortran ? "end\n" : "int main(void) { return 0; }\n");
  const Captured result =
      capture({.argv = argv, .directory = scratch.path(), .environment = {{"LC_ALL", "C"}}});
  if (!result.exit.ok() || contains(result.text, "unused") || contains(result.text, "not supported"))
    return false;
  write_file(remembered, "");
  return true;
}

bool accepts(const OptionRow& row, const Abilities& abilities, Language language) {
  const Toolchain& toolchain = abilities.toolchain;
  const Spelling& spelling = row.spelling(toolchain.family, language);
  const Words flags = flags_of(row, abilities, language);
  if (flags.empty() || toolchain.major < spelling.since) return false;
  if (row.use == Use::required) return true;
  Words argv{toolchain.compiler(language)};
  append(argv, flags);
  append(argv, row.whole_program ? split(spelling.link) : Words{"-c"});
  if (row.option == "pgo") {
    if (toolchain.family == Family::clang && toolchain.profdata.empty()) return false;
    argv.emplace_back("-fprofile-generate");
  }
  return compiles_silently(argv, language);
}

}  // namespace

bool Abilities::offers(const OptionRow& row) const {
  const auto has_it = [&](Language language) { return accepted.contains({&row, probed_as(language)}); };
  return row.whole_program ? std::ranges::all_of(languages, has_it) : std::ranges::any_of(languages, has_it);
}

Flags Abilities::spell(const Configuration& configuration) const {
  Flags flags{.replaces = std::string(always_replaced)};
  for (const OptionRow* row : rows_of(configuration)) {
    for (const Language language : all_languages) {
      if (accepted.contains({row, probed_as(language)}))
        append(flags.compile[language], flags_of(*row, *this, language));
    }
    append(flags.link, split(row->spelling(toolchain.family, Language::c).link));
    if (!row->replaces.empty()) flags.replaces += " " + std::string(row->replaces);
  }
  return flags;
}

Abilities probe_abilities(const Toolchain& toolchain, const Words& target,
                          const std::set<Language>& languages) {
  Abilities abilities{toolchain, target, languages, {}};
  std::set<Language> drivers;
  for (const Language language : languages) drivers.insert(probed_as(language));
  std::vector<std::pair<const OptionRow*, Language>> questions;
  for (const OptionRow& row : option_table()) {
    for (const Language driver : drivers) questions.emplace_back(&row, driver);
  }
  std::vector<char> answers(questions.size());
  for_each_index(questions.size(), [&](size_t index) {
    answers[index] = static_cast<char>(accepts(*questions[index].first, abilities, questions[index].second));
  });
  for (size_t index = 0; index < questions.size(); ++index) {
    if (answers[index] != 0) abilities.accepted.insert(questions[index]);
  }
  return abilities;
}

}  // namespace autobuild
