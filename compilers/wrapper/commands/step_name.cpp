#include "compilers/wrapper/commands/step_name.hpp"

#include <cstdint>

namespace autobuild {
namespace {

// A generator with several configurations puts objects in CMakeFiles/app.dir/Release/.
std::string without_build_type(std::string object) {
  for (const std::string type : {"Release", "RelWithDebInfo", "MinSizeRel"})
    object = replace_all(object, ".dir/" + type + "/", ".dir/");
  return object;
}

}  // namespace

std::string name_in_project(const SourceFile& source, const fs::path& root, const fs::path& directory) {
  return (directory / source.path).lexically_normal().lexically_relative(root);
}

std::string step_name(const CommandLine& line, const fs::path& root, const fs::path& directory) {
  if (line.sources.empty()) return fs::path(line.output).filename();
  const SourceFile& source = line.sources.front();
  const fs::path named =
      line.output.empty() ? fs::path(source.path).filename().replace_extension(".o") : fs::path(line.output);
  const std::string output = (directory / named).lexically_normal().lexically_relative(directory);
  // CMake's name for an object is unique by itself. Its source may be a preprocessed copy.
  const size_t generated = output.rfind("CMakeFiles/");
  return generated != std::string::npos ? without_build_type(output.substr(generated))
                                        : name_in_project(source, root, directory) + '\n' + output;
}

std::string profile_key(const CommandLine& line, const fs::path& root, const fs::path& directory) {
  // This is FNV-1a. The names are kept in users' repositories, so it must never change.
  uint32_t hash = 2166136261U;
  for (const char c : step_name(line, root, directory))
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  const std::string name = fs::path(line.sources.front().path).filename();
  return name.substr(0, name.find('.')) + "-" + std::to_string(hash);
}

fs::path find_root(const Words& landmarks, const CommandLine& line, const fs::path& directory) {
  std::vector<fs::path> starts{directory};
  if (!line.sources.empty())
    starts.push_back((directory / line.sources.front().path).lexically_normal().parent_path());
  fs::path root = directory;
  ptrdiff_t most = 0;
  for (const fs::path& start : starts) {
    for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
      const ptrdiff_t found = std::ranges::count_if(landmarks, [&](const std::string& landmark) {
        std::error_code unreadable;
        return fs::exists(folder / landmark, unreadable);
      });
      if (found > most) root = folder;
      most = std::max(most, found);
    }
  }
  return root;
}

}  // namespace autobuild
