#include "compilers/wrapper/running/second_compiler.hpp"

#include <cstdio>

#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/rewriting/departures.hpp"
#include "compilers/wrapper/rewriting/rewrite.hpp"
#include "compilers/wrapper/rewriting/shared_text.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

ToolOutput resolve_directives(const CommandLine& line, Language driver, Recipe recipe) {
  recipe.profile = {};
  Words arguments{"-E", "-fdirectives-only", "-w"};
  for (const auto& [text, value] :
       parse_command_line(rewrite(line, driver, recipe, fs::current_path()), driver).arguments) {
    if (matches_any(text, "-c -S -o* -M* -Wp,-M* -g* -save-temps*")) continue;
    arguments.push_back(text);
    if (value) arguments.push_back(*value);
  }
  return capture_tool(tool_command(recipe.compilers.at(driver), arguments));
}

std::string obstacle_to_second(const CommandLine& line, Language driver, const Recipe& first,
                               const Recipe& second) {
  if (line.has("-fmodules* -fmodule-* -include-pch -Xclang")) return "it uses precompiled code";
  const ToolOutput before = resolve_directives(line, driver, first);
  const ToolOutput after = resolve_directives(line, driver, second);
  if (before.status != 0 || after.status != 0) return "its headers could not be compared";
  return obstacle_to_mixing(before.text, after.text, line.has("-fopenmp -fopenmp=* -qopenmp"));
}

}  // namespace

std::optional<Recipe> recipe_for_second_compiler(const CommandLine& line, Language driver,
                                                 const Recipe& recipe) {
  const SecondFlags& flags = recipe.flags.second;
  if (flags.files.empty() || line.mode != CommandLine::Mode::compile || line.sources.size() != 1 ||
      line.sources[0].language == Language::fortran || !recipe.second.compilers.contains(driver))
    return std::nullopt;
  const std::string name = name_in_project(line.sources[0], recipe.root, fs::current_path());
  if (!flags.files.contains(name) || departures_of(line, recipe, fs::current_path()).untuned)
    return std::nullopt;

  Recipe second = recipe;
  second.compilers = recipe.second.compilers;
  second.family = family_named(flags.toolchain);
  second.compiler_version = recipe.second.version;
  second.flags.files = flags.files;
  second.flags.replaces = flags.replaces;
  second.profile =
      is_among(name, flags.profiled) ? ProfileUse{ProfileMode::use, recipe.second.profile} : ProfileUse();
  // The build was configured for the first compiler, so its commands may be in that one's dialect.
  if (second.family == recipe.conventions.family) second.conventions.family = recipe.family;

  const std::string obstacle = obstacle_to_second(line, driver, recipe, second);
  if (obstacle.empty()) return second;
  const std::string message = printable(name + std::string(keeps_first_compiler) + obstacle, 600);
  if (recipe.second.is_required) throw Failure("error: " + message);
  std::fprintf(stderr, "autobuild: %s\n", message.c_str());
  return std::nullopt;
}

}  // namespace autobuild
