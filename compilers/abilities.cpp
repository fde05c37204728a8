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

using Rows = std::vector<const OptionRow*>;

bool is_spelled(const OptionRow& row, const Abilities& abilities, Language language) {
  const Toolchain& toolchain = abilities.toolchain;
  if (row.option == "pgo" && toolchain.family == Family::clang && toolchain.profdata.empty()) return false;
  return !flags_of(row, abilities, language).empty() &&
         toolchain.major >= row.spelling(toolchain.family, language).since;
}

// Usually all are accepted, and one compilation shows it. Otherwise each half is tried alone.
Rows accepted_of(const Rows& rows, const Abilities& abilities, Language language) {
  Words argv{abilities.toolchain.compiler(language)};
  for (const OptionRow* row : rows) {
    append(argv, flags_of(*row, abilities, language));
    append(argv, split(row->spelling(abilities.toolchain.family, language).link));
    if (row->option == "pgo") argv.emplace_back("-fprofile-generate");
  }
  if (std::ranges::none_of(rows, &OptionRow::whole_program)) argv.emplace_back("-c");
  if (rows.empty() || compiles_silently(argv, language)) return rows;
  if (rows.size() == 1) return {};
  const auto middle = rows.begin() + std::ssize(rows) / 2;
  Rows accepted = accepted_of({rows.begin(), middle}, abilities, language);
  for (const OptionRow* row : accepted_of({middle, rows.end()}, abilities, language)) accepted.push_back(row);
  return accepted;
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
  // Those that need a link are asked apart from those that do not.
  std::map<std::pair<Language, bool>, Rows> groups;
  for (const OptionRow& row : option_table()) {
    for (const Language driver : drivers) {
      if (is_spelled(row, abilities, driver)) groups[{driver, row.whole_program}].push_back(&row);
    }
  }
  for_each_index(groups.size(), [&](size_t index) {
    auto& [question, rows] = *std::next(groups.begin(), static_cast<ptrdiff_t>(index));
    rows = accepted_of(rows, abilities, question.first);
  });
  for (const auto& [question, rows] : groups) {
    for (const OptionRow* row : rows) abilities.accepted.insert({row, question.first});
  }
  return abilities;
}

}  // namespace autobuild
