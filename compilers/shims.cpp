#include "compilers/shims.hpp"

#include <unistd.h>

#include <set>

#include "compilers/wrapper/recipe.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/locations.hpp"
#include "support/process.hpp"

namespace autobuild {
namespace {

constexpr std::string_view compiler_variables =
    "CC CXX FC F77 F90 F95 LD LINK LINKER LOADER FORTRAN COMPILER";

using Links = std::map<std::string, fs::path>;

// What each tool's name leads to now, looking through ccache's links and our own.
Links tools_on_path(const Environment& environment) {
  Links links;
  std::set<fs::path> seen;
  for (const fs::path& folder : search_folders(variable("PATH", environment))) {
    std::error_code ignored;
    if (fs::exists(folder / launcher_name, ignored) || !seen.insert(fs::canonical(folder, ignored)).second)
      continue;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
      const std::string name = file.path().filename();
      const std::optional<Tool> tool = tool_named(name);
      if (tool && is_executable(file) && (tool == Tool::launcher || !is_stand_in(file)))
        links.emplace(name, file);
    }
  }
  std::erase_if(links, [](const auto& link) { return wraps_a_compiler(link.second); });
  return links;
}

// Two commands may be making the same link.
void link_atomically(const fs::path& target, const fs::path& link) {
  std::error_code ignored;
  if (fs::read_symlink(link, ignored) == target) return;
  const fs::path draft = link.string() + "." + std::to_string(getpid());
  fs::create_directories(link.parent_path());
  fs::remove(draft);
  fs::create_symlink(target, draft);
  fs::rename(draft, link);
}

fs::path install_shims(const Links& links, const Words& link_flags) {
  Hasher identity;
  identity.add_field(pack_words(link_flags));
  for (const auto& [name, real] : links) identity.add_field(name).add_field(real.string());
  const fs::path folder = data_home() / "shims" / identity.digest();
  if (contains(folder.string(), ":"))
    throw UsageError(folder.string() + " cannot go on PATH; set XDG_DATA_HOME to a path without ':'");
  if (!link_flags.empty()) write_atomically(folder / link_flags_file, pack_words(link_flags));
  link_atomically(companion("autobuild-wrapper"), folder / "bin" / launcher_name);
  for (const auto& [name, real] : links) {
    link_atomically(real, folder / "real" / name);
    link_atomically(companion("autobuild-wrapper"), folder / "bin" / name);
  }
  return folder / "bin";
}

}  // namespace

CompilerOverrides::CompilerOverrides(const Environment& environment) : environment_(environment) {
  for (const std::string& name : split(compiler_variables)) {
    if (const auto value = by_name(variable(name, environment))) environment_[name] = *value;
  }
  for (const auto& [wrapper, name] : {std::pair("mpicc", "CC"), {"mpicxx", "CXX"}, {"mpif90", "FC"}}) {
    if (!find_program(wrapper)) continue;
    const Words shown = split(capture({.argv = {wrapper, "-show"}, .environment = environment}).text);
    const auto value = shown.empty() ? std::nullopt : by_name(shown[0]);
    if (!value) continue;
    for (const std::string prefix : {"OMPI_", "MPICH_"}) environment_[prefix + name] = *value;
  }
}

std::optional<std::string> CompilerOverrides::by_name(const std::string& command) {
  const fs::path program = command.substr(0, command.find(' '));
  const std::optional<Tool> tool = tool_named(program.filename().string());
  if (!program.is_absolute() || !tool || !language_of(*tool)) return std::nullopt;
  if (!is_executable(program) || wraps_a_compiler(program)) return std::nullopt;
  if (!is_stand_in(program)) compilers_[program.filename()] = program;
  return program.filename().string() + command.substr(program.string().size());
}

void CompilerOverrides::add_makefile(const fs::path& directory, Words prefix) {
  const auto has = [&](const char* name) { return fs::is_regular_file(directory / name); };
  if (has("CMakeCache.txt") || !(has("Makefile") || has("makefile") || has("GNUmakefile"))) return;
  const std::string query = "autobuild-query: ; @: $(foreach name," + std::string(compiler_variables) +
                            ",$(info autobuild:$(name)=$(strip $($(name)))))";
  append(prefix, {"make", "-n", "--eval", query, "autobuild-query"});
  const Captured answer = capture({.argv = prefix, .directory = directory, .environment = environment_});
  for (const std::string& line : split(answer.text, "\n")) {
    if (!line.starts_with("autobuild:") || !contains(line, "=")) continue;
    const std::string assignment = line.substr(line.find(':') + 1);
    const size_t value_at = assignment.find('=') + 1;
    const auto value = by_name(assignment.substr(value_at));
    if (!value) continue;
    make_variables_[assignment.substr(0, value_at - 1)] = *value;
    // A variable in MAKEFLAGS beats the Makefile's own, as one on the command line does.
    const std::string word = assignment.substr(0, value_at) + replace_all(*value, " ", "\\ ");
    if (const std::string flags = variable("MAKEFLAGS", environment_);
        !contains(flags + " ", " " + word + " ")) {
      environment_["MAKEFLAGS"] = flags + " " + word;
    }
  }
}

std::string CompilerOverrides::redirect(const std::string& text) {
  std::string result = text;
  for (size_t at = result.find('='); at != std::string::npos; at = result.find('=', at + 1)) {
    const size_t start = std::min(result.find_first_not_of("\"'", at + 1), result.size());
    const size_t size = std::min(result.find_first_of(" \t\n\"';&|)", start), result.size()) - start;
    if (const auto name = by_name(result.substr(start, size))) result.replace(start, size, *name);
  }
  return result;
}

std::vector<fs::path> CompilerOverrides::folders() const {
  std::vector<fs::path> folders;
  folders.reserve(compilers_.size());
  for (const auto& [name, compiler] : compilers_) folders.push_back(compiler.parent_path());
  return folders;
}

Environment wrapper_environment(const CompilerOverrides& overrides, const Toolchain* toolchain,
                                const fs::path& recipe_file, const Words& link_flags) {
  Environment environment = overrides.environment();
  Links links = overrides.compilers();
  links.merge(tools_on_path(environment));
  for (auto& [name, real] : links) {
    const Tool tool = *tool_named(name);
    if (toolchain != nullptr && toolchain->tools.contains(tool)) real = toolchain->tools.at(tool);
  }
  const fs::path shims = install_shims(links, link_flags);
  environment["PATH"] = shims.string() + ":" + variable("PATH", environment);
  environment[recipe_variable] = recipe_file;
  // A cache in front of us would return one object for every configuration.
  environment["CCACHE_DISABLE"] = "1";
  for (const std::string step :
       {"C_COMPILER", "CXX_COMPILER", "Fortran_COMPILER", "C_LINKER", "CXX_LINKER", "Fortran_LINKER"}) {
    environment["CMAKE_" + step + "_LAUNCHER"] = shims / launcher_name;
  }
  return environment;
}

}  // namespace autobuild
