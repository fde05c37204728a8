#include "planner/run/ingredients.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>

#include "compilers/wrapper/commands/command_line.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

bool is_code(const fs::path& file) {
  return language_of_file(file.string()) ||
         matches_any(lowercase(file.extension().string()),
                     ".h .hh .hpp .hxx .inc .inl .ipp .tpp .def .s .cu .cuh .cl .java .y .l");
}

// A link has the stamp of what it leads to. The time is that of the last change of status, which unpacking an
// archive cannot set back.
std::string stamp_text(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "missing";
  return fmt::format("{} {} {}", status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

// A folder's path ends in a slash.
Words files_and_folders(const ProjectOptions& project) {
  Words paths{"./"};
  for (auto entry =
           fs::recursive_directory_iterator(project.root, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string path = entry->path().lexically_relative(project.root);
    if (entry->path().filename().string().starts_with('.') || path.starts_with("autobuild.") ||
        is_among(path, project.settings.data) || is_configured_folder(*entry)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() || entry->is_directory()) {
      paths.push_back(path + (entry->is_directory() ? "/" : ""));
    }
  }
  return paths;
}

// The names of files that build files and #include lines mention.
class MentionedNames {
 public:
  void add_text(const std::string& line) {
    for (const std::string& word : split(line, " \t\r/\"'`<>(){}[]:;,=&|"))
      names_.insert(replace_all(word, "%", "*"));
  }

  void add_file(const fs::path& file) {
    std::ifstream text(file);
    const bool whole = is_build_file(file);
    for (std::string line; std::getline(text, line);) {
      if (whole || contains(lowercase(line), "inc") || contains(line, "embed")) add_text(line);
    }
  }

  void add_sources(const ProjectOptions& project) {
    for (const std::string& file : project_files(project)) {
      if (is_source(file)) add_file(project.root / file);
    }
  }

  bool has_name_of(const fs::path& file) const { return names_.contains(file.filename()); }
  bool has_pattern_for(const fs::path& file) const {
    return file.has_extension() && names_.contains("*" + file.extension().string());
  }

 private:
  std::set<std::string> names_;
};

// The files that a build file would include if they were there, as with "-include local.mk".
Words absent_includes(const fs::path& root, const fs::path& file) {
  Words absent;
  std::ifstream text(root / file);
  for (std::string line; std::getline(text, line);) {
    const Words words = split(line, " \t\r\"()");
    if (words.empty() || !matches_any(lowercase(words.front()), "include -include sinclude")) continue;
    for (const std::string& word : Words(words.begin() + 1, words.end())) {
      if (!fs::exists(root / file.parent_path() / word)) absent.push_back(root / file.parent_path() / word);
    }
  }
  return absent;
}

}  // namespace

bool is_build_file(const fs::path& file) {
  return matches_any(lowercase(file.extension().string()), ".mk .cmake .am .ac .in .sh") ||
         matches_any(lowercase(file.filename().string()),
                     "makefile* gnumakefile cmakelists.txt meson.build configure pom.xml fpm.toml "
                     "cmakepresets.json cmakeuserpresets.json");
}

bool is_source(const fs::path& file) { return is_code(file) || is_build_file(file); }

Words project_files(const ProjectOptions& project) {
  Words files = files_and_folders(project);
  std::erase_if(files, [](const std::string& path) { return path.ends_with('/'); });
  return files;
}

Words stamped(const fs::path& file) { return {file, stamp_text(file)}; }

Words stamped_ingredients(const ProjectOptions& project, const Settings& resolved) {
  MentionedNames mentioned;
  mentioned.add_text(resolved.configure.value_or("") + " " + resolved.build);
  mentioned.add_sources(project);
  Words words;
  for (const std::string& path : files_and_folders(project)) {
    if (path.ends_with('/') || is_source(path) || mentioned.has_name_of(path) ||
        mentioned.has_pattern_for(path))
      append(words, {path, stamp_text(project.root / path)});
    for (const std::string& absent : is_build_file(path) ? absent_includes(project.root, path) : Words())
      append(words, stamped(absent));
  }
  return words;
}

Words outside_ingredients(const ProjectOptions& project, const std::vector<BuildStep>& steps,
                          const fs::path& layer) {
  const auto users_path = [&](const fs::path& seen) {
    const fs::path path = seen.lexically_normal();
    return path.empty()
               ? path
               : fs::weakly_canonical(is_within(path, layer) ? "/" / path.lexically_relative(layer) : path);
  };
  std::set<fs::path> used;
  std::set<fs::path> folders;
  for (const BuildStep& step : steps) {
    if (step.probe) continue;
    used.insert({users_path(step.source), step.compiler});
    for (const fs::path& input : step.inputs) used.insert(users_path(input));
    folders.insert(users_path(step.source.parent_path()));
    for (const fs::path& folder : step.outside_includes) folders.insert(users_path(folder));
  }
  const auto is_outside = [&](const fs::path& path) {
    return path.is_absolute() && !is_within(path, project.root);
  };
  std::erase_if(used, [&](const fs::path& file) { return !is_outside(file) || !fs::is_regular_file(file); });
  std::set<fs::path> headers;
  for (const fs::path& folder : folders) {
    if (!is_outside(folder) || is_within(folder, "/usr") || !fs::is_directory(folder)) continue;
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (is_code(entry.path()) && is_outside(entry.path())) headers.insert(entry.path());
    }
  }
  MentionedNames mentioned;
  mentioned.add_sources(project);
  for (const fs::path& file : used) {
    if (is_code(file)) mentioned.add_file(file);
  }
  for (size_t known = SIZE_MAX; std::exchange(known, used.size()) != used.size();) {
    for (const fs::path& header : headers) {
      if (mentioned.has_name_of(header) && used.insert(header).second) mentioned.add_file(header);
    }
  }
  Words words;
  for (const fs::path& file : used) append(words, stamped(file));
  return words;
}

bool are_unchanged(Words& ingredients, const ProjectOptions& project) {
  bool has_new_names = false;
  for (size_t at = 0; at + 1 < ingredients.size(); at += 2) {
    const std::string stamp = stamp_text(project.root / ingredients[at]);
    if (stamp == ingredients[at + 1]) continue;
    if (!ingredients[at].ends_with('/')) return false;
    has_new_names = true;
    ingredients[at + 1] = stamp;
  }
  if (!has_new_names) return true;
  const std::set<std::string> known(ingredients.begin(), ingredients.end());
  for (const std::string& path : files_and_folders(project)) {
    if (known.contains(path)) continue;
    if (path.ends_with('/')) append(ingredients, {path, stamp_text(project.root / path)});
    // A new script or input deck is seldom part of the build.
    if (is_source(path) && !path.ends_with(".in") && !path.ends_with(".sh")) return false;
  }
  return true;
}

Words without_outputs(const Words& ingredients, const fs::path& root) {
  Words kept;
  for (size_t at = 0; at + 1 < ingredients.size(); at += 2) {
    const std::string& file = ingredients[at];
    if (file.ends_with('/') || file.starts_with('/') || is_source(file) ||
        stamp_text(root / file) == ingredients[at + 1])
      append(kept, {file, ingredients[at + 1]});
  }
  return kept;
}

}  // namespace autobuild
