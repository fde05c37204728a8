#include "compilers/toolchains/modules.hpp"

#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

// The program behind the shell's `module` function. It prints the shell text that carries out a command.
std::string module_program() {
  for (const char* name : {"LMOD_CMD", "MODULES_CMD"}) {
    if (!variable(name).empty()) return variable(name);
  }
  return find_program("modulecmd").value_or("");
}

Environment read_environment(const fs::path& file) {
  Environment environment;
  for (const std::string& entry : unpack_words(read_file(file)))
    environment[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
  return environment;
}

bool is_search_path(const std::string& name) { return name.ends_with("PATH"); }

// The variables that the module sets. A search path has only the folders that the module adds.
Environment variables_of(const std::string& module) {
  static const Pattern bookkeeping(R"(^(_|LMOD|LOADEDMODULES$|MODULE|SHLVL$)|\W)");
  const TemporaryDirectory scratch;
  // Another version of the module may be loaded, or this very one.
  Words argv = shell(R"sh(eval "$("$0" sh unload "${1%/*}")"; env -0 >before
                          eval "$("$0" sh load "$1" || echo false)" && env -0 >after)sh");
  append(argv, {module_program(), module});
  if (!capture({.argv = argv, .directory = scratch.path()}).exit.ok()) return {};
  Environment before = read_environment(scratch.path() / "before");
  Environment changes;
  for (const auto& [name, value] : read_environment(scratch.path() / "after")) {
    if (value == before[name] || bookkeeping.found_in(name)) continue;
    Words added = split(value, ":");
    std::erase_if(added,
                  [old = split(before[name], ":")](const std::string& each) { return is_among(each, old); });
    if (!added.empty()) changes[name] = is_search_path(name) ? join(added, ":") : value;
  }
  return changes;
}

std::string script_header(const Environment& variables) {
  std::string text = "#!/bin/sh\n";
  for (const auto& [name, value] : variables)
    text += "export " + name + "=" + shell_quote(value) +
            (is_search_path(name) ? "\"${" + name + ":+:$" + name + "}\"\n" : "\n");
  return text;
}

// A build folder may remember the script's path, so the script is kept, and its folder is named for its
// content.
fs::path script_for(const fs::path& tool, const std::string& header) {
  const std::string text = header + "exec " + shell_quote(tool) + " \"$@\"\n";
  const std::string age = std::to_string(fs::last_write_time(tool).time_since_epoch().count());
  fs::path script = data_home() / "modules" / hash_of(text + age) / tool.filename();
  if (is_executable(script)) return script;
  write_atomically(script, text);
  fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
  return script;
}

}  // namespace

Words compiler_modules() {
  static const Pattern compiler(
      R"((?i)(^|/)(gcc|gnu|llvm|clang|flang|intel|oneapi|aocc|nvhpc)[^/]*(/[^/]+)?$)");
  static const Pattern library("(?i)mpi[^l]|mkl|tbb|vtune|advisor|runtime");
  if (module_program().empty()) return {};
  Words modules;
  for (const std::string& line :
       split(capture({.argv = {module_program(), "sh", "-t", "avail"}}).text, "\n")) {
    const std::string name = line.substr(0, line.find_first_of("( "));
    if (!name.starts_with('/') && !name.ends_with('/') && compiler.found_in(name) && !library.found_in(name))
      modules.push_back(name);
  }
  return modules;
}

std::optional<Toolchain> load_toolchain(const std::string& module) {
  if (module_program().empty() || module.starts_with('-')) return std::nullopt;
  const Environment variables = variables_of(module);
  if (!variables.contains("PATH")) return std::nullopt;
  const std::string header = script_header(variables);
  const CompilerQuery ask = [&](const Words& argv) {
    Words line = shell(header + R"(exec "$0" "$@")");
    append(line, argv);
    const Captured answer = capture({.argv = line});
    return answer.exit.ok() ? answer.text : "";
  };
  // A vendor's or LLVM's module may load the GCC that it is built on, or hold one.
  std::vector<fs::path> compilers = find_c_compilers(search_folders(variables.at("PATH")));
  if (compilers.empty()) return std::nullopt;
  const bool names_gcc = contains(lowercase(module), "gcc/") || contains(lowercase(module), "gnu");
  std::optional<Toolchain> toolchain = identify_toolchain(
      std::ranges::max(compilers, {},
                       [&](const fs::path& each) {
                         const Family family = family_of(each);
                         return family == Family::gcc ? (names_gcc ? 3 : 0) : family == Family::clang ? 1 : 2;
                       }),
      ask);
  if (!toolchain) return std::nullopt;
  toolchain->module = module;
  for (auto& [kind, tool] : toolchain->tools) tool = script_for(tool, header);
  if (!toolchain->profdata.empty()) toolchain->profdata = script_for(toolchain->profdata, header);
  return toolchain;
}

}  // namespace autobuild
