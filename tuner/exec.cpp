#include "tuner/exec.hpp"

#include "project/builder.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/journal.hpp"
#include "tuner/lock_upgrade.hpp"
#include "tuner/stale_objects.hpp"

namespace autobuild {
namespace {

int build_winner(Words command, const LockEntry& entry, const fs::path& root, const Tell& tell) {
  const Values& values = entry.winner->values;
  const Settings settings = resolve(entry.settings, values);
  if (!values.empty()) tell("the winner has " + printable(describe(values), 400));
  for (std::string& word : command) word = fill_placeholders(word, values, Syntax::plain);
  const std::string configure = settings.configure.value_or("");
  const bool configuring =
      !configure.empty() && (shell_join(command) == configure || command.back() == configure);
  Environment environment = settings.env;
  // The user's own value has the last word, unless a variant sets it.
  std::erase_if(environment, [&](const auto& each) {
    return !variable(each.first).empty() && variable(each.first, entry.settings.env) == each.second;
  });
  if (is_foreign(entry.settings, values)) return run_attached(command, environment);
  CompilerOverrides overrides(environment);
  overrides.add_makefile(fs::current_path());
  for (std::string& word : command) word = overrides.redirect(word);
  const Toolchain toolchain = find_toolchain(*entry.winner, discover_toolchains(overrides.folders()),
                                             [&](const std::string& text) { tell("warning: " + text); });
  Recipe recipe = recipe_of(*entry.winner, root);
  use_toolchain(recipe, toolchain);
  fit_profile(recipe, *entry.winner, toolchain);
  std::erase_if(recipe.compilers,
                [&](const auto& each) { return !recipe.flags.compile.contains(each.first); });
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
  const fs::path root = find_lock();
  std::vector<LockEntry> entries = read_lock(root);
  const std::string type = wanted_type(entries, processor);
  const auto entry = std::ranges::find(entries, type, &LockEntry::type);
  if (entry != entries.end() && entry->winner) {
    make_safe(*entry, root, tell);
    return entry->winner ? build_winner(command, *entry, root, tell) : run_attached(command, {});
  }
  tell(entry != entries.end() ? "the tuning found no gain, so this builds as the project would"
                              : no_entry_for(type, entries) +
                                    ", so this builds as the project would; `autobuild tune` here adds one");
  return run_attached(command, {});
}

}  // namespace autobuild
