#include "planner/run/kept_build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <thread>
#include <utility>

#include "compilers/wrapper/commands/command_line.hpp"
#include "measure/baseline/own_build.hpp"
#include "project/variants/availability.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// This file lists the products, then an empty word, and then each file that the build depends on with its
// stamp.
constexpr const char* contents_file = "products";

std::string purpose_of(const ProjectOptions& project, const Values& variant) {
  // Machines may share a home folder, and the project's own flags may say -march=native.
  const std::string type = this_processor_in_brief().type();
  const Platform* platform = platform_of(project.settings, variant);
  const bool has_test =
      platform != nullptr && (!platform->test.empty() || platform->kind >= PlatformKind::opencl);
  return "run " + type + (has_test ? platform->name : "") + own_build_key(project.settings, variant);
}

bool is_build_file(const fs::path& file) {
  return matches_any(lowercase(file.extension().string()), ".mk .cmake .am .ac .in .sh") ||
         matches_any(lowercase(file.filename().string()),
                     "makefile* gnumakefile cmakelists.txt meson.build configure pom.xml");
}

bool is_source(const fs::path& file) {
  return language_of_file(file.string()) || is_build_file(file) ||
         matches_any(lowercase(file.extension().string()),
                     ".h .hh .hpp .hxx .inc .inl .ipp .tpp .def .s .cu .cuh .cl .java .y .l");
}

std::string stamp_text(const fs::path& file) {
  const Stamp stamp = stamp_of(file);
  return fmt::format("{} {}", stamp.size, stamp.modified);
}

Words project_files(const ProjectOptions& project) {
  Words files;
  for (auto entry =
           fs::recursive_directory_iterator(project.root, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string path = entry->path().lexically_relative(project.root);
    if (entry->path().filename().string().starts_with('.') || path.starts_with("autobuild.") ||
        is_among(path, project.settings.data) || is_configured_folder(*entry)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(path);
    }
  }
  return files;
}

// The sources, and the other files that they include or that the build names. The rest may be logs and
// results.
Words stamped_ingredients(const ProjectOptions& project, const Settings& resolved) {
  const Words files = project_files(project);
  std::set<std::string> named;
  const auto note = [&](const std::string& line) {
    for (const std::string& word : split(line, " \t\r/\"'`<>(){}[]:;,=&|"))
      named.insert(replace_all(word, "%", "*"));
  };
  note(resolved.configure.value_or("") + " " + resolved.build);
  for (const std::string& file : files) {
    std::ifstream text(is_source(file) ? project.root / file : fs::path());
    const bool whole = is_build_file(file);
    for (std::string line; std::getline(text, line);) {
      if (whole || contains(lowercase(line), "inc") || contains(line, "embed")) note(line);
    }
  }
  Words words;
  for (const fs::path file : files) {
    if (is_source(file) || named.contains(file.filename()) ||
        (file.has_extension() && named.contains("*" + file.extension().string())))
      append(words, {file, stamp_text(project.root / file)});
  }
  return words;
}

void write_contents(const fs::path& folder, Words products, const Words& ingredients) {
  products.emplace_back();
  append(products, ingredients);
  write_atomically(folder / contents_file, pack_words(products));
}

}  // namespace

KeptBuild::KeptBuild(const ProjectOptions& project, const Values& variant, bool rebuild,
                     const std::function<void(const std::string&)>& tell)
    : purpose_(purpose_of(project, variant)),
      folder_(workspace_folder(project.root, project.workspace_base, purpose_)),
      tree_(in_layer(folder_ / active_slot_folder, project.root)) {
  for (bool told = false;;) {
    const bool shared = use_.emplace(folder_ / workspace_lock).try_lock(FileLock::Mode::shared);
    if (shared && !rebuild && is_fresh(project.root)) return;
    use_.reset();
    if (!std::exchange(told, true)) tell("building " + printable(describe(variant)));
    try {
      if (!shared) throw Busy("");
      build(project, variant);
      rebuild = false;
      is_new_ = true;
    } catch (const Busy&) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20 + getpid() % 50));
    }
  }
}

bool KeptBuild::exists(const ProjectOptions& project, const Values& variant) {
  return fs::exists(workspace_folder(project.root, project.workspace_base, purpose_of(project, variant)) /
                    contents_file);
}

bool KeptBuild::is_fresh(const fs::path& root) {
  if (!fs::exists(folder_ / contents_file)) return false;
  const Words words = unpack_words(read_file(folder_ / contents_file));
  const auto gap = std::ranges::find(words, "");
  if (gap == words.end()) return false;
  products_.assign(words.begin(), gap);
  ingredients_.assign(gap + 1, words.end());
  for (auto source = gap + 1; words.end() - source >= 2; source += 2) {
    if (stamp_text(root / *source) != source[1]) return false;
  }
  return true;
}

void KeptBuild::build(ProjectOptions project, const Values& variant) const {
  Declarations& declared = project.settings.declared;
  std::erase_if(declared.platforms,
                [&](const Platform& each) { return each.name != variant.at(platform_variant); });
  declared.constraints.clear();
  for (Input& input : declared.inputs) input.files.clear();
  const Words ingredients = stamped_ingredients(project, resolve(project.settings, variant));
  examine_declarations(project.settings, project.root);
  Workspace workspace(project.root, project.workspace_base, purpose_);
  MachineLock machine(project.settings.budget, [](const std::string&) {});
  Builder builder(project.settings, workspace, project.jobs, true, &machine);
  const BuildOrder order = own_build(project.settings, workspace, "kept", variant, Seconds(1e9));
  const BuildResult result = builder.build({order}, now() + order.timeout).front();
  if (!result.failure.empty())
    throw Failure(
        fmt::format("the build {}\n  $ {}\n{}", result.failure, result.command, tail_of(order.log)));
  workspace.activate(order.slot);
  for (const char* spare : {"slots", "spares"}) remove_tree(folder_ / spare);
  write_contents(folder_, result.products, ingredients);
}

void KeptBuild::refresh_copy(const ProjectOptions& project) const {
  const std::set<std::string> products(products_.begin(), products_.end());
  for (const std::string& file : project_files(project)) {
    const fs::path copy = tree() / file;
    // A link stands for a file that was too large to copy, or for one outside the project.
    if (products.contains(file) || fs::is_symlink(copy) ||
        (fs::exists(copy) && fs::last_write_time(copy) >= fs::last_write_time(project.root / file)))
      continue;
    fs::create_directories(copy.parent_path());
    fs::remove(copy);
    fs::copy_file(project.root / file, copy, fs::copy_options::skip_existing);
  }
}

void KeptBuild::forget_outputs(const fs::path& root) const {
  Words kept;
  for (size_t at = 0; at + 1 < ingredients_.size(); at += 2) {
    const std::string& file = ingredients_[at];
    if (is_source(file) || stamp_text(root / file) == ingredients_[at + 1])
      append(kept, {file, ingredients_[at + 1]});
  }
  if (kept != ingredients_) write_contents(folder_, products_, kept);
}

std::optional<std::string> KeptBuild::from_the_project(const Settings& resolved) const {
  constexpr std::string_view breaks = " \t\n;&|()<>";
  const std::string& command = resolved.run;
  if (contains(command, "LIBRARY_PATH") || resolved.env.contains("LD_LIBRARY_PATH")) return std::nullopt;
  std::string result;
  std::string before;
  for (size_t at = 0; at < command.size();) {
    const size_t end = std::max(std::min(command.find_first_of(breaks, at), command.size()), at + 1);
    const std::string word = command.substr(at, end - at);
    const std::string path = fs::path(word).lexically_normal();
    const bool names_folder = matches_any(before, "cd -cp -classpath --class-path");
    const auto is_meant = [&](const std::string& product) {
      return names_folder || before == "-jar" ? path == "." || path == "./" || is_within(product, path)
                                              : product == path && contains(word, "/");
    };
    result += std::ranges::any_of(products_, is_meant) ? shell_quote(tree() / path) : word;
    if (!contains(breaks, word)) before = word;
    at = end;
  }
  return result != command ? std::optional(result) : std::nullopt;
}

}  // namespace autobuild
