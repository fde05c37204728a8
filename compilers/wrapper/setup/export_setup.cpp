#include "compilers/wrapper/setup/export_setup.hpp"

#include "compilers/wrapper/rewriting/instruction_sets.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "compilers/wrapper/setup/shim_folder.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

Toolchain find_exported_toolchain(const Recipe& recipe, const std::string& name, const Words& languages) {
  const ExportSettings& wanted = recipe.exported;
  const std::vector<fs::path> folders =
      compiler_folders({wanted.compiler_folders.begin(), wanted.compiler_folders.end()});
  const auto ask = [](const Words& argv) {
    const ToolOutput answer = capture_tool(argv);
    return answer.status == 0 ? answer.text : "";
  };
  for (const fs::path& compiler : find_c_compilers(folders)) {
    std::optional<Toolchain> toolchain =
        family_of(compiler) == family_named(name) ? identify_toolchain(compiler, ask) : std::nullopt;
    if (!toolchain || toolchain->name() != name) continue;
    for (const Language language : all_languages) {
      if (is_among(name_of(language), languages) && !toolchain->compiles(language))
        throw Failure(name + " has no " + std::string(name_of(language)) + " compiler here");
    }
    toolchain->bolt = find_bolt(folders);
    if (!recipe.flags.bolt.empty() && toolchain->bolt.empty()) throw Failure("llvm-bolt is not installed");
    return *toolchain;
  }
  throw Failure(name + " is not installed" +
                (wanted.modules.empty() ? "" : "; run `module load " + join(wanted.modules) + "` first"));
}

ToolPaths exported_tools(const Recipe& recipe, const Toolchain& toolchain) {
  Words folders = recipe.exported.compiler_folders;
  folders.push_back(variable("PATH"));
  ToolPaths tools = tools_in(search_folders(join(folders, ":")));
  // CMake and Meson are told of these names, whether or not the machine has them.
  for (const char* name : {"cc", "c++", "f95"}) {
    const std::optional<Tool> tool = tool_named(name);
    if (tool && toolchain.tools.contains(*tool) && !wraps_a_compiler(find_program(name).value_or("")))
      tools.try_emplace(name);
  }
  lead_to(toolchain, tools);
  return tools;
}

std::string environment_script(const fs::path& bin) {
  const std::string first = shell_quote(bin.string() + ":");
  std::string script = "case $PATH in " + first + "*) ;; *) export PATH=" + first + "\"$PATH\" ;; esac\n";
  for (const auto& [name, value] : shim_variables(bin))
    script += "export " + name + "=" + shell_quote(value) + "\n";
  return script;
}

}  // namespace

std::optional<Recipe> exported_recipe(const fs::path& shims) {
  if (!fs::exists(shims / recipe_file)) return std::nullopt;
  Recipe recipe = unpack_recipe(read_file(shims / recipe_file));
  for (fs::path* path :
       {&recipe.profile.folder, &recipe.layout.folder, &recipe.second.profile, &recipe.huge_heap})
    *path = shims.parent_path() / *path;
  return recipe;
}

std::optional<fs::path> set_up_export(const fs::path& home, Words& missing) {
  Recipe recipe = unpack_recipe(read_file(home / recipe_file));
  if (recipe.exported.checks_processor) missing = missing_instruction_sets(recipe.instruction_sets);
  if (!missing.empty()) return std::nullopt;
  const fs::path shims = home / "shims";
  fs::path bin = shims / "bin";
  if (contains(bin.string(), ":"))
    throw Failure(bin.string() + " cannot go on PATH, as its name holds a colon");
  // The folder may have been moved, or may come from a machine with other paths.
  const std::string script = environment_script(bin);
  const std::optional<Recipe> earlier = exported_recipe(shims);
  if (earlier && fs::exists(earlier->c_compiler) && read_file(shims / "environment.sh") == script) return bin;

  const Toolchain toolchain =
      find_exported_toolchain(recipe, recipe.exported.toolchain, recipe.exported.languages);
  use_locked_toolchain(recipe, toolchain);
  if (const std::string& second = recipe.flags.second.toolchain; !second.empty())
    use_second_toolchain(recipe, find_exported_toolchain(recipe, second, {}));
  make_shims(shims, exported_tools(recipe, toolchain), "../../autobuild-wrapper");
  write_atomically(shims / "environment.sh", script);
  write_atomically(shims / recipe_file, pack(recipe));
  return bin;
}

}  // namespace autobuild
