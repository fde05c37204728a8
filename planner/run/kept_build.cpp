#include "planner/run/kept_build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "measure/baseline/own_build.hpp"
#include "planner/run/ingredients.hpp"
#include "planner/run/neighbouring_files.hpp"
#include "project/variants/availability.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

// This file holds the hash of the lock's winner, the products, an empty word, and then the ingredients.
constexpr const char* contents_file = "contents";

const LockEntry* entry_in(const LockedBuilds* lock, const Settings& settings, const Values& variant) {
  return lock != nullptr ? lock->entry_for(settings, variant) : nullptr;
}

std::string purpose_of(const ProjectOptions& project, const Values& variant, const LockedBuilds* lock) {
  // Machines may share a home folder, and the project's own flags may say -march=native.
  const std::string type = this_processor_in_brief().type();
  const Platform* platform = platform_of(project.settings, variant);
  const bool has_test =
      platform != nullptr && (!platform->test.empty() || platform->kind >= PlatformKind::opencl);
  const LockEntry* entry = entry_in(lock, project.settings, variant);
  return "run " + type + (has_test ? platform->name : "") + own_build_key(project.settings, variant) +
         (entry != nullptr ? entry->type : "");
}

std::string hash_of_winner(const LockEntry* entry) {
  return hash_of(entry != nullptr ? Json(entry->winner.value()).dump() : "");
}

}  // namespace

KeptBuild::KeptBuild(const ProjectOptions& project, const Values& variant, LockedBuilds* lock, bool rebuild,
                     const Notify& tell)
    : purpose_(purpose_of(project, variant, lock)),
      winner_(hash_of_winner(entry_in(lock, project.settings, variant))),
      folder_(workspace_folder(project.root, project.workspace_base, purpose_)),
      tree_(in_layer(folder_ / active_slot_folder, project.root)) {
  for (bool told = false;;) {
    const bool shared = use_.emplace(folder_ / workspace_lock).try_lock(FileLock::Mode::shared);
    if (shared && !rebuild && is_fresh(project)) return;
    use_.reset();
    if (const LockEntry* entry = entry_in(lock, project.settings, variant); !std::exchange(told, true))
      tell("building " + printable(describe(variant)) +
           (entry != nullptr ? " with " + printable(describe(entry->winner.value().configuration)) : ""));
    try {
      if (!shared) throw Busy("");
      build(project, variant, lock, tell);
      rebuild = false;
      is_new_ = true;
    } catch (const Busy&) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20 + getpid() % 50));
    }
  }
}

bool KeptBuild::exists(const ProjectOptions& project, const Values& variant, const LockedBuilds* lock) {
  return fs::exists(
      workspace_folder(project.root, project.workspace_base, purpose_of(project, variant, lock)) /
      contents_file);
}

void KeptBuild::write_contents(const Words& products, const Words& ingredients) const {
  Words words{winner_};
  append(words, products);
  words.emplace_back();
  append(words, ingredients);
  write_atomically(folder_ / contents_file, pack_words(words));
}

bool KeptBuild::is_fresh(const ProjectOptions& project) {
  if (!fs::exists(folder_ / contents_file)) return false;
  const Words words = unpack_words(read_file(folder_ / contents_file));
  const auto gap = std::ranges::find(words, "");
  if (gap == words.end() || words.front() != winner_) return false;
  products_.assign(words.begin() + 1, gap);
  ingredients_.assign(gap + 1, words.end());
  if (!are_unchanged(ingredients_, project)) return false;
  if (!std::equal(gap + 1, words.end(), ingredients_.begin(), ingredients_.end()))
    write_contents(products_, ingredients_);
  return true;
}

void KeptBuild::build(ProjectOptions project, const Values& variant, LockedBuilds* lock,
                      const Notify& tell) const {
  Declarations& declared = project.settings.declared;
  std::erase_if(declared.platforms,
                [&](const Platform& each) { return each.name != variant.at(platform_variant); });
  declared.constraints.clear();
  for (Input& input : declared.inputs) input.files.clear();
  Words ingredients = stamped_ingredients(project, resolve(project.settings, variant));
  examine_declarations(project.settings, project.root);
  Workspace workspace(project.root, project.workspace_base, purpose_);
  fs::remove(folder_ / contents_file);
  MachineLock machine(project.settings.budget, [](const std::string&) {});
  Builder builder(project.settings, workspace, project.jobs, true, &machine);
  for (const fs::path& file : neighbouring_files(project, resolve(project.settings, variant))) {
    if (is_build_file(file)) append(ingredients, stamped(file));
    builder.stage_outside(file);
  }
  const bool has_winner = entry_in(lock, project.settings, variant) != nullptr;
  const BuildOrder own = own_build(project.settings, workspace, "kept", variant, Seconds(1e9));
  const BuildResult result = lock != nullptr ? lock->build(project.settings, variant, own, builder, tell)
                                             : builder.build({own}, now() + own.timeout).front();
  if (!result.failure.empty())
    throw Failure(fmt::format("the build {}\n  $ {}\n{}", result.failure, result.command, tail_of(own.log)));
  workspace.activate(own.slot);
  for (const char* spare : {"slots", "spares"}) remove_tree(folder_ / spare);
  append(ingredients, outside_ingredients(project, result.steps, workspace.active_layer()));
  // What the winner lacked may yet be installed or checked out.
  if (has_winner && entry_in(lock, project.settings, variant) == nullptr) {
    for (const fs::path& folder : compiler_folders({project.root / profiles_folder}))
      append(ingredients, stamped(folder));
  }
  write_contents(result.products, ingredients);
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
  if (const Words kept = without_outputs(ingredients_, root); kept != ingredients_)
    write_contents(products_, kept);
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
