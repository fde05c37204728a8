#include "planner/kept_build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <thread>
#include <utility>

#include "compilers/wrapper/command_line.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tuner/own_build.hpp"

namespace autobuild {
namespace {

// Its words: the products, an empty one, and then each source with its stamp.
constexpr const char* contents_file = "contents";

std::string purpose_of(const ProjectOptions& project, const Values& variant) {
  // Machines may share a home folder, and the project's own flags may say -march=native.
  const std::string type = this_processor_in_brief().type();
  const Platform* platform = platform_of(project.settings, variant);
  const bool has_test =
      platform != nullptr && (!platform->test.empty() || platform->kind >= PlatformKind::opencl);
  return "run " + type + (has_test ? platform->name : "") + own_build_key(project.settings, variant);
}

// Others may be the program's own output, which is no reason to build again.
bool is_source(const fs::path& file) {
  return language_of_file(file.string()) ||
         matches_any(lowercase(file.extension().string()),
                     ".h .hh .hpp .hxx .inc .inl .ipp .tpp .def .s .cu .cuh .cl .java .y .l .mk .cmake .am "
                     ".ac .in .sh") ||
         matches_any(lowercase(file.filename().string()),
                     "makefile* gnumakefile cmakelists.txt meson.build configure pom.xml");
}

std::string stamp_text(const fs::path& file) {
  const Stamp stamp = stamp_of(file);
  return fmt::format("{} {}", stamp.size, stamp.modified);
}

Words stamped_sources(const fs::path& root, const Words& data) {
  Words words;
  for (auto entry = fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string path = entry->path().lexically_relative(root);
    if (entry->path().filename().string().starts_with('.') || is_among(path, data) ||
        is_configured_folder(*entry)) {
      entry.disable_recursion_pending();
    } else if (is_source(path)) {
      append(words, {path, stamp_text(*entry)});
    }
  }
  return words;
}

}  // namespace

KeptBuild::KeptBuild(const ProjectOptions& project, const Values& variant, bool rebuild,
                     const std::function<void(const std::string&)>& tell)
    : purpose_(purpose_of(project, variant)),
      folder_(workspace_folder(project.root, project.workspace_base, purpose_)) {
  for (bool told = false;;) {
    const bool shared = use_.emplace(folder_ / workspace_lock).try_lock(FileLock::Mode::shared);
    if (shared && !rebuild && is_fresh(project.root)) return;
    use_.reset();
    if (!std::exchange(told, true)) tell("building " + printable(describe(variant)));
    try {
      if (!shared) throw Busy("");
      build(project, variant);
      rebuild = false;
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
  project.purpose = purpose_;
  const Words sources = stamped_sources(project.root, project.settings.data);
  Observer silent;
  Session session(project, silent);
  const BuildOrder order = own_build(session, "kept", variant, Seconds(1e9));
  const BuildResult result = session.build({order}, now() + order.timeout).front();
  if (!result.failure.empty())
    throw Failure(
        fmt::format("the build {}\n  $ {}\n{}", result.failure, result.command, tail_of(order.log)));
  session.workspace().activate(order.slot);
  for (const char* spare : {"slots", "spares"}) remove_tree(folder_ / spare);
  Words words = result.products;
  words.emplace_back();
  append(words, sources);
  write_atomically(folder_ / contents_file, pack_words(words));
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
