#include "lock/exec.hpp"

#include "compilers/toolchains/shims.hpp"
#include "lock/build_ledger.hpp"
#include "lock/lock_upgrade.hpp"
#include "project/build/conventions.hpp"
#include "project/variants/resolution.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

int build_winner(Words command, const LockEntry& entry, const fs::path& root, const Notify& tell) {
  const Values& values = entry.winner->values;
  const Settings settings = resolve(entry.settings, values);
  if (!values.empty()) tell("the winner has " + printable(describe(values), 400));
  for (std::string& word : command) word = fill_placeholders(word, values, Syntax::plain);
  const std::string configure = settings.configure.value_or("");
  const bool configuring =
      !configure.empty() && (shell_join(command) == configure || command.back() == configure);
  Environment environment = settings.env;
  // A variable that the user has set keeps its value, unless a variant of the winner sets it.
  std::erase_if(environment, [&](const auto& each) {
    return !variable(each.first).empty() && variable(each.first, entry.settings.env) == each.second;
  });
  if (is_foreign(entry.settings, values)) return run_attached(command, environment);
  CompilerOverrides overrides(environment);
  overrides.add_makefile(fs::current_path());
  for (std::string& word : command) word = overrides.redirect(word);
  const std::vector<Toolchain> installed = discover_toolchains(overrides.folders());
  const Notify warn = [&](const std::string& text) { tell("warning: " + text); };
  const Toolchain toolchain = find_toolchain(*entry.winner, installed, warn);
  Recipe recipe = recipe_of(entry, root);
  use_locked_toolchain(recipe, toolchain);
  find_second_toolchain(recipe, *entry.winner, installed, warn);
  BuildLedger ledger(root, hash_of(pack(recipe) + describe(values)));

  const TemporaryDirectory scratch;
  recipe.huge_heap = huge_heap_source();
  recipe.configuring = configuring && !recipe.conventions.builds_while_configuring;
  recipe.record = scratch.path() / "record";
  write_file(recipe.record, "");
  write_file(scratch.path() / recipe_file, pack(recipe));
  tell("building with " + printable(describe(entry.winner->configuration)));
  const Environment tuned = wrapper_environment(overrides, &toolchain, scratch.path() / recipe_file);
  const int status = run_attached(command, tuned);
  std::vector<BuildStep> steps = parse_steps(read_file(recipe.record));
  std::erase_if(steps, std::mem_fn(&BuildStep::preprocesses));
  const auto warning = ledger.review(steps, split(tuned.at("PATH"), ":").front());
  if (warning && status == 0) tell("warning: " + *warning);
  const std::vector<BuildStep> units = units_of(steps);
  if (!units.empty() && std::ranges::all_of(units, &BuildStep::untuned))
    tell(
        "these files are built for debugging or testing, so they got the compiler and none of the tuned "
        "flags");
  return status;
}

// Runs the command unchanged, except that files which an earlier lock built are rebuilt.
int build_as_the_project_would(const Words& command, const fs::path& root, const Notify& tell) {
  const BuildLedger ledger(root, "none");
  const int status = run_attached(command, {});
  if (const auto warning = ledger.review_own_build(); warning && status == 0) tell("warning: " + *warning);
  return status;
}

}  // namespace

int exec_locked(const Words& command, const std::string& processor, const Notify& tell) {
  const fs::path root = find_lock();
  std::vector<LockEntry> entries = read_lock(root);
  const std::string type = wanted_type(entries, processor);
  const auto entry = std::ranges::find(entries, type, &LockEntry::type);
  if (entry != entries.end() && entry->winner) {
    make_safe(*entry, root, tell);
    return entry->winner ? build_winner(command, *entry, root, tell)
                         : build_as_the_project_would(command, root, tell);
  }
  tell(entry != entries.end() ? "the tuning confirmed no gain, so this builds as the project would"
                              : no_entry_for(type, entries) +
                                    ", so this builds as the project would; `autobuild tune` here adds one");
  return build_as_the_project_would(command, root, tell);
}

}  // namespace autobuild
