// Stands in for the compilers, the archiver tools and ccache, through the links that shim_folder.hpp
// describes. An exported file also calls it by its own name, in one of three ways.
//
// "autobuild-wrapper --set-up" prints the folder to put on PATH, if this processor gets the tuned build.
// "autobuild-wrapper --run TOOL ..." runs a tool with that folder on PATH.
// "autobuild-wrapper --check" only shows that the wrapper runs on this machine.

#include <sys/auxv.h>

#include <cstdio>

#include "compilers/wrapper/running/compiler_call.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "compilers/wrapper/setup/export_setup.hpp"
#include "compilers/wrapper/setup/shim_folder.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

void put_on_path(const fs::path& bin) { setenv("PATH", (bin.string() + ":" + variable("PATH")).c_str(), 1); }

// gcc-ar looks for `ar` on PATH, and must not find us again. Nor must a script that calls `gcc`.
void leave_path() {
  Words folders = split(variable("PATH"), ":");
  std::erase_if(folders, is_shim_folder);
  setenv("PATH", join(folders, ":").c_str(), 1);
  unsetenv(recipe_variable);
}

int stand_in(const fs::path& shim, Words arguments) {
  const fs::path shims = fs::canonical(shim.parent_path()).parent_path();
  const std::string named = variable(recipe_variable);
  const std::optional<Recipe> recipe =
      named.empty() ? exported_recipe(shims) : unpack_recipe(read_file(named));
  std::string name = shim.filename();
  std::optional<Tool> tool = tool_named(name);
  std::error_code ignored;
  fs::path real = fs::read_symlink(shims / "real" / name, ignored);

  const bool launches = tool == Tool::launcher && !arguments.empty() && !arguments[0].starts_with('-');
  if (launches && (recipe || real.empty())) {
    name = real = arguments[0];
    tool = tool_named(real.filename().string());
    // Anything other than a real compiler's path either comes back to the wrapper through PATH, or needs no
    // wrapping.
    if (!tool || !real.has_parent_path() || is_stand_in(real) || wraps_a_compiler(real)) {
      if (recipe && named.empty()) put_on_path(shims / "bin");
      become(arguments);
    }
    arguments.erase(arguments.begin());
  }
  if (!tool || real.empty())
    throw Failure(shim.string() + " stands in for no tool; autobuild runs it for you");
  leave_path();
  const std::optional<Language> language = language_of(*tool);
  if (!language) become(tool_command(real, arguments));
  return carry_out({name, real, *language, arguments}, recipe);
}

int serve_export(const fs::path& home, const Words& arguments) {
  if (arguments[0] == "--check") return 0;
  const bool runs = arguments[0] == "--run" && arguments.size() > 1;
  Words missing;
  // autobuild itself must see the project's own build.
  const auto bin = variable(recipe_variable).empty() ? set_up_export(home, missing) : std::nullopt;
  if (runs) {
    if (bin) put_on_path(*bin);
    become({arguments.begin() + 1, arguments.end()});
  }
  if (bin) std::puts(bin->c_str());
  if (!missing.empty()) {
    std::fprintf(stderr, "autobuild: this processor lacks %s, so this builds as the project would\n",
                 join(missing).c_str());
  }
  return 0;
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) {
  using namespace autobuild;
  try {
    // The path that we were started by. argv[0] may be a bare name.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const fs::path self = fs::absolute(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
    const Words arguments(argv + 1, argv + argc);
    const bool for_export = argc > 1 && !tool_named(self.filename().string()) &&
                            matches_any(arguments[0], "--set-up --run --check");
    return for_export ? serve_export(fs::canonical(self).parent_path(), arguments)
                      : stand_in(self, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "autobuild: %s\n", error.what());
    return 1;
  }
}
