#include "compilers/wrapper/rewriting/departures.hpp"

#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/vocabulary.hpp"

namespace autobuild {

bool looks_like_debug(const CommandLine& line) {
  return line.level.empty() ? line.has(vocabulary::debug_information) : matches_any(line.level, "-O0 -Og");
}

Words special_flags(const CommandLine& line) {
  Words flags;
  for (const auto& [text, value] : line.arguments) {
    if (matches_any(text, vocabulary::instrumentation) || matches_any(text, vocabulary::other_environments))
      flags.push_back(text);
  }
  return flags;
}

bool forbids_lto(const CommandLine& line) {
  bool refused = false;
  for (const auto& [text, value] : line.arguments) {
    if (text == "-fno-lto") refused = true;
    if (matches_any(text, vocabulary::asks_for_lto)) refused = false;
  }
  return refused || (!line.sources.empty() && line.has("-S -gsplit-dwarf -gsplit-dwarf=split"));
}

bool is_for_another_machine(const CommandLine& line) {
  return std::ranges::any_of(line.arguments, [](const Argument& argument) {
    if (!matches_any(argument.text, "-target --target=*")) return argument.text == "-emit-llvm";
    const std::string triple = argument.value.value_or(argument.text.substr(argument.text.find('=') + 1));
    return !triple.starts_with(vocabulary::host_triple_start) || !contains(triple, "linux");
  });
}

Departures departures_of(const CommandLine& line, const Recipe& recipe, const fs::path& directory) {
  const Conventions& usual = recipe.conventions;
  const bool compiles = !line.sources.empty();
  // If the project itself does not optimise, a debug build cannot be told from the build that was tuned.
  const bool is_debug = looks_like_debug(line) && line.level != usual.level &&
                        (!line.level.empty() || level_number(usual.level) > 0) &&
                        !is_among(step_name(line, recipe.root, directory), usual.like_debug);
  const bool is_special = std::ranges::any_of(
      special_flags(line), [&](const std::string& flag) { return !is_among(flag, usual.special); });
  if (is_debug || is_special)
    return {.level = compiles, .target = true, .no_lto = forbids_lto(line), .untuned = true};
  const bool is_kernel = std::ranges::any_of(line.sources, [&](const SourceFile& source) {
    return is_among(name_in_project(source, recipe.root, directory), usual.own_target);
  });
  return {.level = compiles && !line.level.empty() && line.level != usual.level,
          .target = is_kernel || (compiles && !line.arch.empty() && line.arch != usual.arch),
          .no_lto = forbids_lto(line)};
}

}  // namespace autobuild
