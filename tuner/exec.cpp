#include "tuner/exec.hpp"

#include <fmt/core.h>

#include "project/builder.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/journal.hpp"
#include "tuner/lock.hpp"
#include "tuner/stale_objects.hpp"

namespace autobuild {
namespace {

fs::path find_root() {
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (fs::exists(folder / lock_file)) return folder;
    if (folder == folder.parent_path()) break;
  }
  throw UsageError(fmt::format("there is no {} here or above; run `autobuild tune` first", lock_file));
}

Toolchain find_toolchain(const Winner& winner, const CompilerOverrides& overrides, const Tell& tell) {
  const std::string& name = winner.configuration.toolchain;
  for (const Toolchain& toolchain : discover_toolchains(overrides.folders())) {
    if (toolchain.name() != name) continue;
    for (const auto& [language, flags] : winner.flags.compile) {
      if (!toolchain.compiles(language)) {
        throw UsageError(fmt::format("{} names {}, whose {} compiler is not installed", lock_file, name,
                                     name_of(language)));
      }
    }
    if (toolchain.version != winner.compiler_version) {
      tell(fmt::format("warning: the lock was made with {} {}, and this is {}", name, winner.compiler_version,
                       toolchain.version));
    }
    return toolchain;
  }
  throw UsageError(
      fmt::format("{} names {}, which is not installed; install it, or run `autobuild tune` again", lock_file,
                  printable(name)));
}

Recipe recipe_of(const Winner& winner, const Toolchain& toolchain, const fs::path& root) {
  Recipe recipe{.flags = winner.flags, .conventions = winner.conventions, .root = root};
  use_toolchain(recipe, toolchain);
  // A part of the project that the tuning did not build may be in another language.
  for (const auto& [language, other] :
       {std::pair(Language::c, Language::cxx), {Language::cxx, Language::c}}) {
    if (winner.flags.compile.contains(other))
      recipe.flags.compile.emplace(language, winner.flags.compile.at(other));
  }
  std::erase_if(recipe.compilers,
                [&](const auto& entry) { return !recipe.flags.compile.contains(entry.first); });
  if (winner.profile.empty()) return recipe;
  const ProfileUse stored{ProfileMode::use, root / profiles_folder / winner.profile};
  if (winner.configuration.has("pgo")) recipe.profile = stored;
  if (!winner.flags.bolt.empty()) recipe.layout = stored;
  if (!winner.flags.bolt.empty() && toolchain.bolt.empty())
    throw UsageError(fmt::format(
        "{} needs llvm-bolt, which is not installed; install it, or run `autobuild tune` again", lock_file));
  if (list_folder(stored.folder).empty()) {
    throw UsageError(fmt::format("{} needs {}/{}, which is missing; commit that folder with the lock",
                                 lock_file, profiles_folder, printable(winner.profile)));
  }
  return recipe;
}

int build_winner(Words command, const LockEntry& entry, const fs::path& root, const Tell& tell) {
  const std::string configure = entry.settings.configure.value_or("");
  const bool configuring =
      !configure.empty() && (shell_join(command) == configure || command.back() == configure);
  Environment environment = entry.settings.env;
  std::erase_if(environment, [](const auto& each) { return !variable(each.first).empty(); });
  CompilerOverrides overrides(environment);
  overrides.add_makefile(fs::current_path());
  for (std::string& word : command) word = overrides.redirect(word);
  const Toolchain toolchain = find_toolchain(*entry.winner, overrides, tell);
  Recipe recipe = recipe_of(*entry.winner, toolchain, root);
  const std::string identity = hash_of(pack(recipe));

  const TemporaryDirectory scratch;
  recipe.configuring = configuring;
  recipe.record = scratch.path() / "record";
  write_file(recipe.record, "");
  write_file(scratch.path() / "recipe", pack(recipe));
  tell("building with " + printable(describe(entry.winner->configuration)));
  const int status = run_attached(
      command, wrapper_environment(overrides, &toolchain, scratch.path() / "recipe", recipe.flags.link));
  const auto warning =
      review_build(root, state_folder(root) / "built", identity, parse_steps(read_file(recipe.record)));
  if (warning && status == 0) tell("warning: " + *warning);
  return status;
}

}  // namespace

int exec_locked(const Words& command, const std::string& processor, const Tell& tell) {
  const fs::path root = find_root();
  const std::vector<LockEntry> entries = read_lock(root);
  std::vector<Processor> known;
  Words types;
  for (const LockEntry& entry : entries) {
    known.push_back(entry.processor);
    types.push_back(entry.type);
  }
  const std::string type = (processor.empty() ? this_processor() : processor_named(processor, known)).type();
  const auto entry = std::ranges::find(entries, type, &LockEntry::type);
  if (entry != entries.end() && entry->winner) return build_winner(command, *entry, root, tell);
  tell(entry != entries.end()
           ? "the tuning found no gain, so this builds as the project would"
           : fmt::format(
                 "the lock has no entry for this processor type, {} (it has {}), so this builds as the "
                 "project would; `autobuild tune` here adds one",
                 type, printable(join(types, ", "))));
  return run_attached(command, {});
}

}  // namespace autobuild
