#include "project/workspace/outside_paths.hpp"

#include <unistd.h>

#include <deque>
#include <set>

#include "compilers/wrapper/commands/command_line.hpp"
#include "project/workspace/staging.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

constexpr const char* path_separators = " \t\r\n\"'=<>;&|(),";

std::string commands_of(const Settings& settings) {
  std::string text = join(Words{settings.configure.value_or(""), settings.build, settings.pgo_run});
  for (const WeightedRun& workload : settings.runs()) text += " " + workload.run;
  return text;
}

// The files that the commands name, and those at the top of the project, may be input decks.
std::string small_inputs_of(const Settings& settings, const fs::path& project) {
  constexpr uintmax_t largest_deck = 64U << 10U;
  constexpr size_t most_text = 1U << 20U;
  std::vector<fs::path> files;
  for (const std::string& word : split(commands_of(settings), path_separators))
    files.push_back(project / word);
  std::ranges::copy(list_folder(project), std::back_inserter(files));
  std::string text;
  for (const fs::path& file : files) {
    std::error_code unreadable;
    if (text.size() > most_text || !fs::is_regular_file(file, unreadable) ||
        access(file.c_str(), R_OK) != 0 || fs::file_size(file) > largest_deck ||
        language_of_file(file.string()) || is_header(file))
      continue;
    if (const std::string content = read_file(file); content.find('\0') == std::string::npos)
      text += " " + content;
  }
  return text;
}

bool is_layered(const fs::path& path, const ConfinementPolicy& policy) {
  const auto holds_it = [&](const fs::path& folder) { return is_within(path, folder); };
  return std::ranges::any_of(policy.layered, holds_it) && std::ranges::none_of(policy.writable, holds_it) &&
         !holds_it(policy.project) && !holds_it(policy.workspace);
}

// The nearer of the two folders above a product that has a makefile, unless that folder is also above the
// project.
std::optional<fs::path> make_folder_of(const fs::path& product, const fs::path& project) {
  for (const fs::path& folder : {product.parent_path(), product.parent_path().parent_path()}) {
    if (is_within(project, folder)) break;
    for (const char* name : {"Makefile", "makefile", "GNUmakefile"}) {
      if (fs::exists(folder / name)) return folder;
    }
  }
  return std::nullopt;
}

bool has_source(const fs::path& object) {
  return std::ranges::any_of(list_folder(object.parent_path()), [&](const fs::path& file) {
    return file.stem() == object.stem() && language_of_file(file.string());
  });
}

}  // namespace

std::vector<fs::path> mentioned_paths(const Settings& settings, const fs::path& project) {
  Words words = split(commands_of(settings), path_separators);
  for (const auto& [name, value] : settings.env) words.push_back(value);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (!contains(assignment, ":")) words.emplace_back(assignment.substr(assignment.find('=') + 1));
  }
  append(words, split(small_inputs_of(settings, project), path_separators));
  std::vector<fs::path> paths;
  std::set<std::string> seen;
  for (const std::string& word : words) {
    if ((word.starts_with("../") || (word.starts_with('/') && word.size() > 1)) && seen.insert(word).second)
      paths.push_back((project / word).lexically_normal());
  }
  return paths;
}

std::vector<fs::path> large_outside_inputs(const Settings& settings, const ConfinementPolicy& policy) {
  constexpr int most_entries = 5000;
  constexpr size_t most_inputs = 256;  // each is a mount in every run
  constexpr int depth_searched = 2;
  std::set<fs::path> inputs;
  for (const std::string& path : settings.data) {
    const fs::path real = fs::weakly_canonical(policy.project / path);
    if (!is_within(real, policy.project)) inputs.insert(real);
  }
  std::deque<std::pair<fs::path, int>> pending;
  for (const fs::path& path : mentioned_paths(settings, policy.project)) pending.emplace_back(path, 0);
  for (const fs::path& entry : list_folder(policy.project)) {
    if (fs::is_symlink(entry)) pending.emplace_front(entry, 0);
  }
  for (int left = most_entries; left > 0 && !pending.empty() && inputs.size() < most_inputs; --left) {
    std::error_code unreachable;
    const fs::path path = fs::canonical(pending.front().first, unreachable);
    const int depth = pending.front().second;
    pending.pop_front();
    if (unreachable || !is_layered(path, policy)) continue;
    if (fs::is_regular_file(path) && fs::file_size(path) > largest_output) inputs.insert(path);
    for (const fs::path& entry : depth < depth_searched ? list_folder(path) : std::vector<fs::path>())
      pending.emplace_back(entry, depth + 1);
  }
  return {inputs.begin(), inputs.end()};
}

std::vector<fs::path> old_outside_products(const std::vector<BuildStep>& steps,
                                           const ConfinementPolicy& policy) {
  std::set<fs::path> made;
  std::set<fs::path> linked;
  for (const BuildStep& step : steps) {
    made.insert(step.output);
    if (!step.probe) linked.insert(step.inputs.begin(), step.inputs.end());
  }
  std::set<fs::path> products;
  std::set<fs::path> folders;
  for (const fs::path& input : linked) {
    std::error_code missing;
    const fs::path file = fs::canonical(input, missing);
    if (missing || !is_layered(file, policy) || language_of_file(file.string())) continue;
    const std::optional<fs::path> folder = make_folder_of(file, policy.project);
    if (folder) folders.insert(*folder);
    if (folder || (file.extension() == ".o" && has_source(file))) products.insert(file);
  }
  for (const fs::path& folder : folders) {
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (matches_any(entry.path().extension().string(), ".o .lo") &&
          fs::is_regular_file(entry.symlink_status()))
        products.insert(entry);
    }
  }
  std::erase_if(products, [&](const fs::path& product) { return made.contains(product); });
  return {products.begin(), products.end()};
}

}  // namespace autobuild
