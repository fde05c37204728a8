#include "lock/export/export.hpp"

#include <fmt/core.h>

#include "compilers/toolchains/shims.hpp"
#include "lock/export/formats.hpp"
#include "lock/export/script.hpp"
#include "lock/lock_upgrade.hpp"
#include "project/build/build_system.hpp"
#include "project/variants/resolution.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

const ExportFormat& format_named(const std::string& name) {
  Words names;
  for (const ExportFormat& format : export_formats()) {
    if (format.name == lowercase(name)) return format;
    names.emplace_back(format.name);
  }
  throw UsageError(
      fmt::format("--format must be one of {}, header, not \"{}\"", join(names, ", "), printable(name)));
}

Words header_of(const LockEntry& entry) {
  const Winner& winner = *entry.winner;
  Words lines{fmt::format("{} It needs Bash and the compilers, and neither autobuild nor its lock.",
                          export_mark.substr(2)),
              "",
              fmt::format("{:.2f} times as fast as the project's own build on {}, with {} ({}):",
                          entry.speedup.estimate, entry.type, describe(winner.configuration),
                          winner.compiler_version)};
  for (const auto& [language, flags] : winner.flags.compile)
    lines.push_back(fmt::format("  {}: {}", name_of(language), join(flags)));
  for (const auto& [file, flags] : winner.flags.files)
    lines.push_back(fmt::format("  {}: {}", file, join(flags)));
  for (const auto& [file, flags] : winner.flags.second.files)
    lines.push_back(fmt::format("  {}: {} {}", file, winner.flags.second.toolchain, join(flags)));
  return lines;
}

Environment environment_for(const ExportFormat& format, const Settings& settings, const Settings& declared,
                            Words& warnings) {
  static const Pattern portable(R"(^[A-Za-z_]\w*$)");
  Environment carried;
  Words left;
  for (const auto& [name, value] : settings.env) {
    const bool fits = format.carries_environment && portable.found_in(name);
    const bool tuned = variable(name, resolve(declared, {}).env) != value;
    if (fits) carried[name] = value;
    if (!fits && !tuned) left.push_back(printable(name));
    // Only the shell format can set a variable for runs. The other formats reach only the build.
    if (tuned && !(fits && format.name == "shell")) {
      warnings.push_back(
          fmt::format("a {} file cannot set {} for your runs, and it is part of the winner; set it yourself",
                      format.name, printable(describe(Values{{name, value}}))));
    }
  }
  if (!left.empty()) {
    warnings.push_back(fmt::format(
        "a {} file cannot set {} from \"env\". The baseline had the same, so none of the gain is theirs; set "
        "them yourself if the build needs them",
        format.name, join(left, ", ")));
  }
  return carried;
}

// An exported file can carry a variant that is a flag or a variable. A variant that is part of a command must
// be typed by the user, so this says what to type.
void warn_of_commands(const LockEntry& entry, Words& warnings) {
  const Winner& winner = *entry.winner;
  const Settings usual = resolve(entry.settings, {});
  const Values first = completed(entry.settings, {});
  const auto commands_of = [](const Settings& settings) {
    return Words{settings.configure.value_or(""), settings.build,
                 std::string(trim(settings.launcher + " " + settings.run))};
  };
  const Settings chosen = resolve(entry.settings, winner.values);
  Words typed = commands_of(chosen);
  std::erase_if(typed, [&](const std::string& command) { return is_among(command, commands_of(usual)); });
  if (typed.empty()) return;
  Words parts;
  for (const auto& [name, value] : winner.values) {
    Values without = winner.values;
    if (first.contains(name)) without[name] = first.at(name);
    if (first.contains(name) && commands_of(resolve(entry.settings, without)) == commands_of(chosen))
      continue;
    parts.push_back(printable(describe(Values{{name, value}})) +
                    (winner.contributions.contains(name)
                         ? fmt::format(" (worth {:.2f}×)", winner.contributions.at(name))
                         : ""));
  }
  warnings.push_back(fmt::format("no file can change your commands, so for {} use `{}`", join(parts, ", "),
                                 printable(join(typed, "` and `"), 600)));
}

// The CMake build type that the tuning configured with, or nothing if the project does not use CMake.
std::string cmake_build_type(const fs::path& root, const Settings& settings) {
  static const Pattern given(R"(CMAKE_BUILD_TYPE(?::STRING)?=["']?(\w+))");
  if (!fs::exists(root / "CMakeLists.txt") &&
      !contains(settings.configure.value_or("") + settings.build, "cmake"))
    return "";
  const std::string commands = detect_build(root, settings).whole();
  return contains(commands, "cmake") ? given.first_group(commands).value_or("") : "Release";
}

std::string name_in(const fs::path& root, const fs::path& output) {
  const fs::path file = fs::weakly_canonical(fs::absolute(output.empty() ? "autobuild.ini" : output));
  return is_within(file, root) ? file.lexically_relative(root) : file.filename();
}

}  // namespace

Exported export_locked(const ExportOptions& options) {
  const ExportFormat& format = format_named(options.format);
  const fs::path root = find_lock();
  std::vector<LockEntry> entries = read_lock(root);
  Exported result{.type = wanted_type(entries, options.processor)};
  const auto entry = std::ranges::find(entries, result.type, &LockEntry::type);
  if (entry == entries.end())
    throw UsageError(no_entry_for(result.type, entries) +
                     "; name one with --processor, or run `autobuild tune` here");
  const fs::path shown = options.output.has_parent_path() ? options.output : "." / options.output;
  result.usage = replace_all(std::string(format.usage), "FILE", shell_quote(shown));
  for (const std::string makefile : {"GNUmakefile", "makefile"}) {
    if (fs::exists(root / makefile))
      result.usage = replace_all(result.usage, "-f Makefile -f", "-f " + makefile + " -f");
  }
  const std::string why_none = entry->winner ? "The lock has no safe winner" : "The tuning confirmed no gain";
  make_safe(*entry, root, [&](const std::string& text) { result.warnings.push_back(text); });
  result.winner = entry->winner;
  if (!entry->winner) {
    result.text = fmt::format("{} {}, so this file changes nothing.\n", export_mark, why_none);
    result.warnings.push_back(lowercase(why_none) + ", so the file changes nothing");
    return result;
  }

  const Settings settings = resolve(entry->settings, entry->winner->values);
  warn_of_commands(*entry, result.warnings);
  if (is_foreign(entry->settings, entry->winner->values)) {
    throw UsageError(fmt::format(
        "the winner has {}, and no C, C++ or Fortran flags to export; build it with `autobuild exec`",
        printable(describe(entry->winner->values), 400)));
  }
  CompilerOverrides overrides(settings.env);
  if (format.name == "make" || format.name == "shell") overrides.add_makefile(root);
  Recipe recipe = recipe_of(*entry, root);
  recipe.exported = {.toolchain = entry->winner->configuration.toolchain,
                     .checks_processor = options.processor.empty()};
  for (const auto& [toolchain, module] : entry->winner->modules) recipe.exported.modules.push_back(module);
  for (const fs::path& folder : overrides.folders()) recipe.exported.compiler_folders.push_back(folder);
  for (const auto& [language, flags] : entry->winner->flags.compile)
    recipe.exported.languages.emplace_back(name_of(language));
  ExportParts parts{.header = header_of(*entry),
                    .script = standalone_script(recipe),
                    .environment = environment_for(format, settings, entry->settings, result.warnings),
                    .make_variables = overrides.make_variables(),
                    .build_type = cmake_build_type(root, settings),
                    .name = name_in(root, options.output)};
  // These reach a compiler that an MPI wrapper calls by its path.
  for (const auto& [name, value] : overrides.environment()) {
    if (matches_any(name, "OMPI_CC OMPI_CXX OMPI_FC MPICH_CC MPICH_CXX MPICH_FC"))
      parts.environment.emplace(name, value);
  }
  for (const auto& [language, flags] : recipe.flags.compile) parts.languages.insert(language);
  result.text = format.write(parts);
  return result;
}

}  // namespace autobuild
