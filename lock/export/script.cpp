#include "lock/export/script.hpp"

#include <fmt/core.h>

#include "compilers/wrapper/commands/command_line.hpp"
#include "measure/baseline/program_traits.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

// Chooses some sources and build files from all over the project. An exported file has no fixed path, so it
// finds the project's root by looking for these, and succeeds even if most of them have gone.
Words landmarks_of(const fs::path& root) {
  constexpr size_t most_landmarks = 16;
  Words files;
  for (const fs::path& file : visible_files(root)) {
    const std::string name = file.lexically_relative(root);
    const bool builds =
        matches_any(name, "Makefile makefile GNUmakefile CMakeLists.txt meson.build configure.ac");
    if (builds || (language_of_file(name) && !contains(name, "CMakeFiles/") &&
                   !contains(name, "meson-private/") && !contains(name, "autobuild-export")))
      files.push_back(name);
  }
  std::ranges::sort(files);
  Words landmarks;
  const size_t count = std::min(files.size(), most_landmarks);
  for (size_t index = 0; index < count; ++index) landmarks.push_back(files[index * files.size() / count]);
  return landmarks;
}

// A compressed archive in base 64, which is the same whenever its files are.
std::string packed(const fs::path& folder) {
  const std::string pack =
      "tar -c --dereference --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX . "
      "| "
      "gzip -9n | base64";
  const Captured archive = capture({.argv = {"bash", "-o", "pipefail", "-c", pack}, .directory = folder});
  if (!archive.exit.ok()) throw Failure("cannot pack the export's files: " + printable(archive.text));
  return archive.text;
}

}  // namespace

std::string export_template(const std::string& name) {
  std::string text = read_file(shipped("export") / name);
  if (text.starts_with("# shellcheck")) text.erase(0, text.find('\n') + 1);
  return text;
}

std::string standalone_script(Recipe recipe) {
  const TemporaryDirectory folder;
  for (fs::path* profile : {&recipe.profile.folder, &recipe.layout.folder, &recipe.second.profile}) {
    for (const fs::path& file : list_folder(*profile))
      write_file(folder.path() / "profile" / file.filename(), read_file(file));
    *profile = "profile";
  }
  fs::create_directory_symlink(shipped("wrapper"), folder.path() / "source");
  recipe.huge_heap = "source/compilers/wrapper/huge_heap.c";
  recipe.exported.landmarks = landmarks_of(recipe.root);
  recipe.root.clear();
  write_file(folder.path() / recipe_file, pack(recipe));
  write_file(folder.path() / "cmake/cmake", export_template("cmake_default.sh"));
  fs::permissions(folder.path() / "cmake/cmake", fs::perms::owner_all);
  return fmt::format("files() {{\n  cat <<'END.'\n{}END.\n}}\n\n{}", packed(folder.path()),
                     trim(export_template("unpack.sh")));
}

}  // namespace autobuild
