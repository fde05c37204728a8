#include "compilers/wrapper/setup/shim_folder.hpp"

#include <unistd.h>

#include <random>
#include <set>

#include "support/files/locations.hpp"

namespace autobuild {
namespace {

void link_atomically(const fs::path& target, const fs::path& link) {
  std::error_code ignored;
  if (fs::read_symlink(link, ignored) == target) return;
  const fs::path draft = link.string() + "." + std::to_string(std::random_device()());
  fs::create_directories(link.parent_path());
  fs::create_symlink(target, draft);
  fs::rename(draft, link);
}

}  // namespace

bool is_shim_folder(const fs::path& bin) { return access((bin / launcher_name).c_str(), F_OK) == 0; }

ToolPaths tools_in(const std::vector<fs::path>& folders) {
  ToolPaths tools;
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (is_shim_folder(folder) || !seen.insert(fs::canonical(folder, ignored)).second) continue;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
      const std::string name = file.path().filename();
      const std::optional<Tool> tool = tool_named(name);
      if (tool && is_executable(file) && (tool == Tool::launcher || !is_stand_in(file)))
        tools.emplace(name, file);
    }
  }
  std::erase_if(tools, [](const auto& tool) { return wraps_a_compiler(tool.second); });
  return tools;
}

void lead_to(const Toolchain& toolchain, ToolPaths& tools) {
  for (auto& [name, real] : tools) {
    const std::optional<Tool> tool = tool_named(name);
    if (tool && toolchain.tools.contains(*tool)) real = toolchain.tools.at(*tool);
  }
}

void make_shims(const fs::path& folder, const ToolPaths& tools, const fs::path& wrapper) {
  link_atomically(wrapper, folder / "bin" / launcher_name);
  for (const auto& [name, real] : tools) {
    link_atomically(real, folder / "real" / name);
    link_atomically(wrapper, folder / "bin" / name);
  }
}

Environment shim_variables(const std::string& bin) {
  // A compiler cache in front of the wrapper would return the same object for every configuration, and a
  // distributed compiler would run the project's own compiler on another machine.
  Environment environment{{"CCACHE_DISABLE", "1"},
                          {"SCCACHE_RECACHE", "1"},
                          {"BUILDCACHE_DISABLE", "1"},
                          {"DISTCC_HOSTS", "localhost/1024"},
                          {"ICECC", "disable"}};
  for (const std::string step :
       {"C_COMPILER", "CXX_COMPILER", "Fortran_COMPILER", "C_LINKER", "CXX_LINKER", "Fortran_LINKER"})
    environment["CMAKE_" + step + "_LAUNCHER"] = bin + "/" + std::string(launcher_name);
  return environment;
}

}  // namespace autobuild
