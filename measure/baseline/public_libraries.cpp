#include "measure/baseline/public_libraries.hpp"

#include <fmt/core.h>

#include "project/build/link_graph.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// What the build system says that it would install.
std::string installation_lists(const Builder& builder, Workspace& workspace) {
  const fs::path tree = workspace.tree();
  std::string lists;
  for (const auto& [path, stamp] : take_snapshot(tree)) {
    if (stamp.type == fs::file_type::regular &&
        matches_any(fs::path(path).filename().string(), "cmake_install.cmake intro-installed.json"))
      lists += read_file(tree / path);
  }
  const BuildCommands& commands = builder.commands();
  if (commands.system == BuildSystem::cmake || commands.system == BuildSystem::meson) return lists;
  Words argv = builder.confinement().prefix(Role::build);
  append(argv, {"sh", "-c", (commands.plain_make ? commands.build : "make") + " -n install"});
  static const Pattern copies(R"(install|\bcp\b)");
  for (const std::string& line : split(capture({.argv = argv}).text, "\n")) {
    if (copies.found_in(line)) lists += line + "\n";
  }
  workspace.restore();
  return lists;
}

}  // namespace

std::vector<PublicLibrary> find_public_libraries(const Builder& builder, Workspace& workspace) {
  const LinkGraph graph(builder.baseline_steps());
  const std::vector<fs::path> unread = graph.final_products();
  std::optional<std::string> installed;
  std::vector<PublicLibrary> libraries;
  for (const auto& [product, stamp] : take_snapshot(workspace.tree_of(baseline_slot))) {
    const fs::path file = workspace.tree() / product;
    const std::string name = file.filename();
    const bool shared = name.ends_with(".so") || contains(name, ".so.");
    if (stamp.type != fs::file_type::regular || !(shared || name.ends_with(".a"))) continue;
    const std::set<const BuildStep*> units = graph.units_in(file);
    if (units.empty()) continue;
    PublicLibrary library{name, (*units.begin())->family};
    for (const BuildStep* unit : units) {
      library.uses_openmp = library.uses_openmp || unit->openmp;
      library.has_fortran = library.has_fortran || unit->language == Language::fortran;
    }
    if (!installed) installed = installation_lists(builder, workspace);
    if (contains(*installed, name.substr(0, name.find('.') + 1)) || is_among(fs::canonical(file), unread))
      libraries.push_back(library);
  }
  return libraries;
}

std::string obstacle_for(const std::vector<PublicLibrary>& libraries, const Toolchain& toolchain) {
  const bool has_own_library = toolchain.family == Family::intel || toolchain.family == Family::nvhpc;
  for (const PublicLibrary& library : libraries) {
    if (library.family == toolchain.family ||
        !(library.has_fortran || library.uses_openmp || has_own_library))
      continue;
    return fmt::format(
        "programs that use {} would need its {} library; naming it in \"compilers\" allows that",
        printable(library.name),
        library.has_fortran   ? "Fortran"
        : library.uses_openmp ? "OpenMP"
                              : "run-time");
  }
  return "";
}

}  // namespace autobuild
