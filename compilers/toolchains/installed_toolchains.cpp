#include "compilers/toolchains/installed_toolchains.hpp"

#include <fmt/core.h>

#include <set>

#include "compilers/toolchains/modules.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

bool answers_to(const Toolchain& toolchain, const std::string& given) {
  if (given == toolchain.module) return true;
  if (contains(given, "/")) return false;
  const std::string name = lowercase(given);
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

std::string ask_here(const Words& argv) {
  const Captured answer = capture({.argv = argv});
  return answer.exit.ok() ? answer.text : "";
}

std::vector<Toolchain> discover_toolchains(const std::vector<fs::path>& first, const Words& named) {
  const std::vector<fs::path> folders = compiler_folders(first);
  const std::vector<fs::path> compilers = find_c_compilers(folders);
  std::vector<std::optional<Toolchain>> identified(compilers.size());
  for_each_index(compilers.size(),
                 [&](size_t index) { identified[index] = identify_toolchain(compilers[index], ask_here); });
  std::vector<Toolchain> toolchains;
  std::set<std::string> names;
  for (const auto& toolchain : identified) {
    if (toolchain && names.insert(toolchain->name()).second) toolchains.push_back(*toolchain);
  }
  for (const std::string& name : named) {
    if (std::ranges::any_of(toolchains, [&](const Toolchain& each) { return answers_to(each, name); }))
      continue;
    const std::optional<Toolchain> loaded = load_toolchain(name);
    if (!loaded) continue;
    const auto same = std::ranges::find(toolchains, loaded->name(), &Toolchain::name);
    if (same != toolchains.end() && !same->module.empty()) {
      throw UsageError(
          fmt::format("the modules {} and {} both give {}; name only one of them in \"compilers\"",
                      printable(same->module), printable(name), same->name()));
    }
    (same != toolchains.end() ? *same : toolchains.emplace_back()) = *loaded;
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
    const auto found = std::ranges::find_if(installed, [&](auto& each) { return answers_to(each, name); });
    if (found == installed.end()) {
      for (const std::string& module : compiler_modules()) known.push_back(printable(module));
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
