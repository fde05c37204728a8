#include "planner/run/neighbouring_files.hpp"

#include <fstream>

#include "planner/run/ingredients.hpp"
#include "support/files/files.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

// A library, an object, a Fortran module, or settings such as make.inc.
bool is_for_building(const fs::path& file) {
  static const Pattern names(R"(\.(a|o|mod|so[.\d]*)$|^[Mm]ake\.)");
  return names.found_in(file.filename().string());
}

class NeighbourFinder {
 public:
  explicit NeighbourFinder(const fs::path& root) : root_(root) {}

  void add_text(const std::string& line, const fs::path& folder) {
    for (const std::string& word : contains(line, "..") ? split(line, " \t\r\"'`<>(){}[]:;,=&|") : Words()) {
      const size_t start = word.find("..");
      if (start == std::string::npos || (start + 2 < word.size() && word[start + 2] != '/')) continue;
      fs::path path = (folder / word.substr(start) / "").lexically_normal().parent_path();
      // The rest may be a pattern, or a file that is yet to be built.
      while (!fs::exists(path)) path = path.parent_path();
      if (!is_within(path, root_)) add(fs::is_directory(path) ? path : path.parent_path());
    }
  }

  void add_file(const fs::path& file) {
    std::ifstream text(is_source(file) ? file : fs::path());
    const bool whole = is_build_file(file);
    for (std::string line; std::getline(text, line);) {
      if (whole || contains(lowercase(line), "include")) add_text(line, file.parent_path());
    }
  }

  std::set<fs::path> files;

 private:
  // A folder that holds the project gives only its own files.
  void add(const fs::path& folder) {
    if (!folders_.insert(folder).second) return;
    for (const fs::path& path : list_folder(folder)) {
      if (path.filename().string().starts_with('.')) continue;
      if (fs::is_directory(path)) {
        if (!is_within(root_, folder) && !fs::is_symlink(path)) add(path);
      } else if (fs::is_regular_file(path) && (is_source(path) || is_for_building(path))) {
        files.insert(path);
        if (!is_within(root_, folder)) add_file(path);
      }
    }
  }

  const fs::path& root_;
  std::set<fs::path> folders_;
};

}  // namespace

std::set<fs::path> neighbouring_files(const ProjectOptions& project, const Settings& resolved) {
  NeighbourFinder finder(project.root);
  finder.add_text(resolved.configure.value_or("") + " " + resolved.build, project.root);
  for (const std::string& file : project_files(project)) finder.add_file(project.root / file);
  return finder.files;
}

}  // namespace autobuild
