#include "compilers/toolchain.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/locations.hpp"
#include "support/parallel.hpp"
#include "support/pattern.hpp"
#include "support/process.hpp"

namespace autobuild {
namespace {

std::vector<fs::path> folders_to_search(std::vector<fs::path> folders) {
  for (const fs::path& folder : search_folders(variable("PATH"))) folders.push_back(folder);
  for (const fs::path& folder : list_folder("/usr/lib")) {
    if (folder.filename().string().starts_with("llvm-")) folders.push_back(folder / "bin");
  }
  for (const fs::path& folder : list_folder("/opt/rh")) folders.push_back(folder / "root/usr/bin");
  return folders;
}

std::vector<fs::path> find_c_compilers(const std::vector<fs::path>& folders) {
  std::vector<fs::path> found;
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (!seen.insert(fs::canonical(folder, ignored)).second) continue;
    for (const fs::path& file : list_folder(folder)) {
      const std::string name = file.filename();
      const bool named = (contains(name, "gcc") || contains(name, "clang") || matches_any(name, "icx nvc")) &&
                         tool_named(name) == Tool::c;
      if (named && is_executable(file) && !is_stand_in(file) && seen.insert(fs::canonical(file)).second) {
        found.push_back(file);
      }
    }
  }
  return found;
}

// The tool whose name is the C compiler's with `name` for "gcc" or "clang", of the same version.
fs::path sibling(const fs::path& compiler, const Toolchain& toolchain, const std::string& name) {
  const std::string base = driver_names(toolchain.family).front();
  const fs::path resolved = fs::canonical(compiler);
  std::vector<fs::path> places;
  for (const fs::path& known : {compiler, resolved}) {
    if (!contains(known.filename().string(), base)) continue;
    places.push_back(known.parent_path() / replace_all(known.filename(), base, name));
  }
  if (toolchain.family == Family::intel) places.push_back(resolved.parent_path() / "compiler" / name);
  if (is_clang_based(toolchain.family)) places.push_back(resolved.parent_path() / name);
  if (fs::is_symlink(compiler) && !places.empty()) std::swap(places.front(), places.back());
  const auto found = std::ranges::find_if(places, is_executable);
  return found != places.end() ? *found : fs::path();
}

std::optional<Toolchain> identify(const fs::path& compiler) {
  Toolchain toolchain{.family = family_of(compiler), .tools = {{Tool::c, compiler}}};
  const bool gcc = toolchain.family == Family::gcc;
  // The vendors' -dumpversion tells which GCC or Clang they are like.
  static const Pattern banner(R"((?:Compiler |AOCC_|nvc )(\d+\.[\d.]*\d))");
  const bool vendor = !gcc && toolchain.family != Family::clang;
  const Captured answer = capture({.argv = vendor ? Words{compiler, "--version"}
                                           : gcc  ? Words{compiler, "-dumpfullversion", "-dumpversion"}
                                                  : Words{compiler, "-dumpversion"}});
  toolchain.version = vendor ? banner.first_group(answer.text).value_or("") : std::string(trim(answer.text));
  toolchain.major = static_cast<int>(std::strtol(toolchain.version.c_str(), nullptr, 10));
  if (!answer.exit.ok() || toolchain.major <= 0) return std::nullopt;

  const std::string prefix = gcc ? "gcc-" : "llvm-";
  for (const std::string& name : driver_names(toolchain.family) | std::views::drop(1)) {
    if (const fs::path tool = sibling(compiler, toolchain, name); !tool.empty())
      toolchain.tools[*tool_named(name)] = tool;
  }
  for (const std::string name : {"ar", "ranlib", "nm"}) {
    const fs::path tool = sibling(compiler, toolchain, prefix + name);
    if (!tool.empty()) toolchain.tools[*tool_named(name)] = tool;
  }
  if (!gcc) toolchain.profdata = sibling(compiler, toolchain, "llvm-profdata");
  return toolchain;
}

// BOLT finds its run-time library only when it is started from its own folder.
fs::path find_bolt(const std::vector<fs::path>& folders) {
  fs::path found;
  for (const fs::path& folder : folders) {
    if (is_executable(folder / "llvm-bolt") &&
        is_executable(fs::canonical(folder / "llvm-bolt").replace_filename("merge-fdata")))
      found = std::max(found, fs::canonical(folder / "llvm-bolt"));
  }
  return found;
}

bool answers_to(const Toolchain& toolchain, const std::string& name) {
  const std::optional<Tool> tool = tool_named(name);
  const bool by_driver = tool && toolchain.tools.contains(*tool) &&
                         std::ranges::any_of(driver_names(toolchain.family), [&](const std::string& driver) {
                           return name.starts_with(driver);
                         });
  if (!by_driver && name.substr(0, name.find('-')) != name_of(toolchain.family)) return false;
  const std::string version = name.substr(name.find_last_not_of("0123456789.") + 1);
  return version.empty() || (toolchain.version + ".").starts_with(version + ".");
}

}  // namespace

Words driver_names(Family family) {
  if (family == Family::intel) return {"icx", "icpx", "ifx"};
  if (family == Family::nvhpc) return {"nvc", "nvc++", "nvfortran"};
  return family == Family::gcc ? Words{"gcc", "g++", "gfortran"}
                               : Words{"clang", "clang++", "flang-new", "flang"};
}

std::vector<Toolchain> discover_toolchains(const std::vector<fs::path>& first) {
  const std::vector<fs::path> folders = folders_to_search(first);
  const std::vector<fs::path> compilers = find_c_compilers(folders);
  std::vector<std::optional<Toolchain>> identified(compilers.size());
  for_each_index(compilers.size(), [&](size_t index) { identified[index] = identify(compilers[index]); });
  std::vector<Toolchain> toolchains;
  std::set<std::string> names;
  for (const auto& toolchain : identified) {
    if (toolchain && names.insert(toolchain->name()).second) toolchains.push_back(*toolchain);
  }
  const fs::path bolt = find_bolt(folders);
  for (Toolchain& toolchain : toolchains) toolchain.bolt = bolt;
  std::ranges::sort(toolchains, {},
                    [](const Toolchain& each) { return std::pair(each.family, -each.major); });
  return toolchains;
}

std::vector<Toolchain> choose_toolchains(const std::vector<Toolchain>& installed, const Words& names) {
  if (names.empty()) return installed;
  Words known;
  for (const Toolchain& toolchain : installed) known.push_back(toolchain.name());
  std::set<std::string> wanted;
  for (const std::string& name : names) {
    const auto found =
        std::ranges::find_if(installed, [&](auto& each) { return answers_to(each, lowercase(name)); });
    if (found == installed.end()) {
      throw UsageError(
          fmt::format("\"compilers\" (in autobuild.json, or --compilers) names {}, which is not installed; "
                      "this machine has {}",
                      printable(name), known.empty() ? "none" : join(known, ", ")));
    }
    wanted.insert(found->name());
  }
  std::vector<Toolchain> chosen = installed;
  std::erase_if(chosen, [&](const Toolchain& each) { return !wanted.contains(each.name()); });
  return chosen;
}

}  // namespace autobuild
