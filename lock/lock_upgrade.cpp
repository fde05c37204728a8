#include "lock/lock_upgrade.hpp"

#include <fmt/core.h>

#include "compilers/toolchains/supported_flags.hpp"
#include "compilers/wrapper/commands/command_line.hpp"
#include "measure/baseline/baseline_semantics.hpp"
#include "measure/baseline/program_traits.hpp"
#include "project/variants/resolution.hpp"
#include "project/workspace/staging.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// Erases the first occurrence of these words. A later occurrence is the user's own, from "flags.always".
void erase_run(Words& flags, const Words& run) {
  const auto found = std::ranges::search(flags, run);
  flags.erase(found.begin(), found.end());
}

void erase_choice(const Choice& choice, const OptionRow& row, Winner& winner) {
  const Family family = winner.configuration.family();
  Flags& flags = winner.flags;
  const auto erase_from = [&](Words& words, Language language) {
    for (const std::string& flag : split(row.flags.of(family, language))) erase_run(words, {flag});
  };
  for (auto& [file, words] : flags.files) {
    if (winner.configuration.of_file(file).has(row.option, row.value))
      erase_from(words, language_of_file(file).value_or(Language::c));
  }
  if (!choice.file.empty()) return;
  for (auto& [language, words] : flags.compile) {
    for (Words* list : {&words, &flags.link, &flags.program}) erase_from(*list, language);
  }
  if (row.option == "bolt") flags.bolt.clear();
  for (auto& [name, value] : winner.values) {
    Words words = split(value);
    const size_t before = words.size();
    erase_run(words, split(row.flags.foreign));
    if (words.size() != before) value = join(words);
  }
}

// No build has shown what this program could notice, so the only side effect that is taken as harmless is
// rounding within the settings' tolerance.
Words leave_out_unsafe_options(const Settings& settings, Winner& winner) {
  const Effects harmless = BaselineSemantics().harmless_effects(settings);
  Words names;
  std::vector<Choice> unsafe;
  for (const Choice& choice : winner.configuration.choices()) {
    const OptionRow* row = find_row(choice.option, choice.value);
    if (row == nullptr || std::ranges::includes(harmless, row->effects)) continue;
    erase_choice(choice, *row, winner);
    unsafe.push_back(choice);
    const std::string flags = row->flags.of(winner.configuration.family(), Language::c);
    names.push_back(describe(choice) + (flags.starts_with("-f") ? " (" + flags + ")" : ""));
  }
  for (const Choice& choice : unsafe) winner.configuration = winner.configuration.without(choice);
  return names;
}

// Looks in the build files and settings for a flag that matters to the semantics, and of which only a build
// could tell which files it applies to. Returns the first such flag.
std::string unknown_flags(const std::vector<fs::path>& files, const LockEntry& entry) {
  const Winner& winner = *entry.winner;
  const bool other_family = winner.configuration.family() != winner.conventions.family;
  Words patterns;
  if (other_family) patterns.emplace_back("-specs");
  if ((other_family || winner.configuration.has("target")) && winner.conventions.arch.empty() &&
      !entry.settings.verify.allows_rounding())
    patterns.emplace_back("-mfma|-mavx512f");
  if (patterns.empty()) return "";
  const Pattern flag("(" + join(patterns, "|") + ")");
  std::string text = entry.settings.build + " " + entry.settings.configure.value_or("");
  for (const char* name : {"CFLAGS", "CXXFLAGS", "FFLAGS", "FCFLAGS", "LDFLAGS"})
    text += " " + variable(name, entry.settings.env);
  for (const fs::path& file : files) {
    if (matches_any(lowercase(file.filename().string()), "makefile gnumakefile cmakelists.txt meson.build") ||
        matches_any(file.extension().string(), ".mk .cmake .ac .am"))
      text += read_file(file);
  }
  return flag.first_group(text).value_or("");
}

// The project's semantics, as far as its sources and the optimisation level and target in the lock can tell.
BaselineSemantics assumed_semantics(const std::vector<fs::path>& files, const Winner& winner,
                                    const std::vector<Toolchain>& installed) {
  BaselineSemantics baseline;
  for (const fs::path& file : files) {
    if (is_header(file) || language_of_file(file.string())) add_source_traits(file, baseline.traits);
  }
  const Conventions& usual = winner.conventions;
  const auto own = std::ranges::find(installed, usual.family, &Toolchain::family);
  for (const auto& [language, flags] : winner.flags.compile) {
    const std::optional<Semantics> probed =
        own != installed.end() && own->compiles(language)
            ? probe_semantics(own->compiler(language), language, split(usual.level + " " + usual.arch))
            : std::nullopt;
    Semantics& semantics = baseline.usual[language] = probed.value_or(Semantics{.family = usual.family});
    // Any file may be part of a shared library. For the others, the flag that keeps this changes nothing.
    semantics.interposable = usual.family == Family::gcc;
  }
  return baseline;
}

void add_semantics(const Flags& kept, Winner& winner) {
  Flags& flags = winner.flags;
  const bool gcc_profile = winner.configuration.has("pgo") && winner.configuration.family() == Family::gcc;
  const auto add = [&](Words& words, Language language) {
    const auto own = kept.compile.find(language);
    if (own == kept.compile.end()) return;
    // A choice of -ffp-contract that the lock already has was verified, and is kept.
    const bool chose_fusing = contains(join(words), "-ffp-contract=");
    for (const std::string& flag : own->second) {
      if (!chose_fusing || !flag.starts_with("-ffp-contract=")) words.push_back(flag);
    }
    if (gcc_profile) words.emplace_back("-fprofile-partial-training");
  };
  for (auto& [language, words] : flags.compile) add(words, language);
  for (auto& [file, words] : flags.files) add(words, language_of_file(file).value_or(Language::c));
  if (winner.configuration.has("lto") &&
      is_among("-hints-allow-reordering=false", flags.compile.begin()->second))
    flags.link.emplace_back("-Wl,-mllvm,-hints-allow-reordering=false");
  flags.semantics = kept.semantics;
  if (!kept.replaces.empty()) flags.replaces += " " + kept.replaces;
}

// Adds the flags that keep the project's semantics. Returns the reason if that is not possible.
std::string give_semantics(LockEntry& entry, const fs::path& root) {
  Winner& winner = *entry.winner;
  if (is_foreign(entry.settings, winner.values) || winner.flags.compile.empty()) return "";
  const std::vector<fs::path> files = visible_files(root);
  if (const std::string flag = unknown_flags(files, entry); !flag.empty())
    return "the project uses " + flag + ", and the lock does not say for which files";
  const std::vector<Toolchain> installed = discover_toolchains();
  const auto found = std::ranges::find(installed, winner.configuration.toolchain, &Toolchain::name);
  std::set<Language> languages;
  for (const auto& [language, flags] : winner.flags.compile) languages.insert(language);
  const KeptSemantics kept =
      keep_semantics(assumed_semantics(files, winner, installed),
                     found != installed.end() ? *found : Toolchain{.family = winner.configuration.family()},
                     languages, entry.settings);
  if (!kept.obstacle.empty()) return "it names " + winner.configuration.toolchain + ", and " + kept.obstacle;
  add_semantics(kept.flags, winner);
  return "";
}

}  // namespace

void make_safe(LockEntry& entry, const fs::path& root, const Notify& tell) {
  if (!entry.winner || entry.winner->keeps_semantics) return;
  const Words left_out_options = leave_out_unsafe_options(entry.settings, *entry.winner);
  const std::string obstacle = give_semantics(entry, root);
  const std::string start = "the lock is from an earlier release, which verified only the tuned input. ";
  if (!obstacle.empty()) {
    entry.winner.reset();
    return tell(fmt::format("{}Its winner is left out, as {}. Run `autobuild tune` again", start,
                            printable(obstacle, 400)));
  }
  tell(fmt::format(
      "{}This build keeps your own build's arithmetic{}. Run `autobuild tune` again for the best "
      "safe build",
      start,
      left_out_options.empty() ? "" : ", and leaves out " + printable(join(left_out_options, ", "), 400)));
}

}  // namespace autobuild
