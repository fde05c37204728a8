#include "compilers/toolchains/shims.hpp"

#include "compilers/wrapper/setup/shim_folder.hpp"
#include "support/error.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

constexpr std::string_view compiler_variables =
    "CC CXX FC F77 F90 F95 LD LINK LINKER LOADER FORTRAN COMPILER";

fs::path install_shims(const ToolPaths& tools) {
  Hasher identity;
  for (const auto& [name, real] : tools) identity.add_field(name).add_field(real.string());
  const fs::path folder = data_home() / "shims" / identity.digest();
  if (contains(folder.string(), ":"))
    throw UsageError(folder.string() + " cannot go on PATH; set XDG_DATA_HOME to a path without ':'");
  make_shims(folder, tools, companion("autobuild-wrapper"));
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
                                const fs::path& recipe) {
  ToolPaths tools = overrides.compilers();
  tools.merge(tools_in(search_folders(variable("PATH", overrides.environment()))));
  if (toolchain != nullptr) lead_to(*toolchain, tools);
  const fs::path shims = install_shims(tools);
  Environment environment = shim_variables(shims);
  environment["PATH"] = shims.string() + ":" + variable("PATH", overrides.environment());
  environment[recipe_variable] = recipe;
  environment.insert(overrides.environment().begin(), overrides.environment().end());
  return environment;
}

fs::path huge_heap_source() { return shipped("wrapper") / "compilers/wrapper/huge_heap.c"; }

}  // namespace autobuild
