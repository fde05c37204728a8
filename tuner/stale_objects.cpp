#include "tuner/stale_objects.hpp"

#include <fmt/core.h>

#include <set>

#include "compilers/wrapper/recipe.hpp"
#include "project/build_system.hpp"
#include "project/snapshot.hpp"
#include "support/files.hpp"

namespace autobuild {
namespace {

std::string entry_of(const fs::path& file) {
  return fmt::format("{} {}", stamp_of(file).modified, file.string());
}

// Those entries whose files are still as we made them.
std::set<std::string> read_ledger(const fs::path& ledger, const std::string& identity) {
  const Words words = fs::exists(ledger) ? unpack_words(read_file(ledger)) : Words();
  std::set<std::string> entries;
  for (size_t at = 1; at < words.size() && words[0] == identity; ++at) {
    if (entry_of(words[at].substr(words[at].find(' ') + 1)) == words[at]) entries.insert(words[at]);
  }
  return entries;
}

// The CMake or Meson folder that holds a file, or else the project.
fs::path build_folder_of(const fs::path& file, const fs::path& root) {
  for (fs::path folder = file.parent_path(); folder != root && folder != folder.parent_path();
       folder = folder.parent_path()) {
    if (is_configured_folder(folder)) return folder;
  }
  return root;
}

}  // namespace

std::optional<std::string> review_build(const fs::path& root, const fs::path& ledger,
                                        const std::string& identity, const std::vector<BuildStep>& steps) {
  std::set<std::string> ours = read_ledger(ledger, identity);
  std::set<fs::path> active;
  for (const BuildStep& step : steps) {
    if (step.probe || step.failed || !fs::exists(step.output)) continue;
    ours.insert(entry_of(step.output));
  }
  for (const std::string& entry : ours)
    active.insert(build_folder_of(entry.substr(entry.find(' ') + 1), root));
  Words words{identity};
  words.insert(words.end(), ours.begin(), ours.end());
  write_atomically(ledger, pack_words(words));

  // Another build folder, a debug one perhaps, is none of our business once we know which is ours.
  std::set<fs::path> places = active;
  places.insert({root, build_folder_of(fs::current_path() / "here", root)});
  std::map<fs::path, std::set<fs::path>> stale;
  for (const fs::path& place : places) {
    if (place != root && is_within(place, root)) continue;
    for (const auto& [path, stamp] : take_snapshot(place)) {
      if (!path.ends_with(".o") || contains(path, "CompilerId") || contains(path, "meson-private") ||
          path.starts_with('.') || ours.contains(entry_of(place / path)))
        continue;
      const fs::path folder = build_folder_of(place / path, root);
      if (active.empty() || active.contains(folder)) stale[folder].insert(place / path);
    }
  }
  if (stale.empty()) {
    if (!steps.empty() || !ours.empty()) return std::nullopt;
    return fmt::format(
        "no compilation was seen, so nothing was built with the locked flags. If the build was up to date, "
        "run `{}` first",
        clean_command(build_folder_of(fs::current_path() / "here", root)));
  }
  const auto& [folder, objects] = *stale.begin();
  std::string remedy = fmt::format("Run `{}`, then this command again", clean_command(folder));
  if (fs::exists(folder / "CMakeCache.txt") &&
      !contains(read_file(folder / "CMakeCache.txt"), "autobuild-launch")) {
    remedy = fmt::format(
        "CMake was run there without autobuild, and `{}` is not enough: configure again with `autobuild exec "
        "-- cmake --fresh -B {}` "
        "and your options, then build",
        clean_command(folder), shell_quote(fs::proximate(folder)));
  } else if (fs::exists(folder / "meson-private") && active.empty()) {
    remedy =
        fmt::format("Clean and configure again with `autobuild exec -- meson setup --wipe {}`, then build",
                    shell_quote(fs::proximate(folder)));
  }
  return fmt::format("{} {} built another way ({}{}). {}", counted(objects.size(), "object"),
                     objects.size() == 1 ? "was" : "were",
                     printable(fs::proximate(*objects.begin()).string()), objects.size() > 1 ? ", ..." : "",
                     remedy);
}

}  // namespace autobuild
