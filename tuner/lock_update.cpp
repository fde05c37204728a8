#include "tuner/lock_update.hpp"

#include <nlohmann/json.hpp>

#include "measure/timing/regression_test.hpp"
#include "support/files/files.hpp"
#include "tuner/space/variants.hpp"

namespace autobuild {
namespace {

Json question_of(Settings settings) {
  settings.budget = Seconds(1);
  settings.origin = {};
  return settings;
}

// The counts of a threaded program differ from run to run, so PGO data that was made from the same code
// counts as fresh.
bool has_fresh_profile(const LockEntry& old, const Findings& findings) {
  return old.winner->profile.empty() || old.winner->profiled == findings.entry.winner->profiled ||
         old.winner->profile == profile_name(old.type, findings.profiles);
}

bool is_same_build(const Winner& a, const Winner& b) {
  return a.configuration == b.configuration && a.compiler_version == b.compiler_version &&
         a.second_version == b.second_version && a.modules == b.modules && a.flags == b.flags &&
         a.values == b.values && a.conventions == b.conventions;
}

}  // namespace

bool is_comparable(const LockEntry& old, const LockEntry& fresh) {
  if (old.winner && !old.winner->keeps_semantics) return false;
  return old.verified == fresh.verified && question_of(old.settings) == question_of(fresh.settings);
}

bool still_stands(const fs::path& root, const LockEntry& old, const Findings& findings) {
  const LockEntry& fresh = findings.entry;
  if (!is_comparable(old, fresh)) return false;
  if (!old.winner) return !fresh.winner;
  for (const fs::path& folder : profiles_of(root, old)) {
    if (list_folder(folder).empty()) return false;
  }
  if (fresh.winner) return is_same_build(*old.winner, *fresh.winner) && has_fresh_profile(old, findings);
  if (findings.locked_trial == nullptr) return true;
  // A trial that needed contraction off is no longer what the lock holds.
  if (findings.locked_trial->status != TrialStatus::ok ||
      findings.locked_trial->configuration != old.winner->configuration)
    return false;
  return findings.verdict.finalist != findings.locked_trial->number ||
         !gain_is_gone(findings.verdict.confirmation, old.speedup);
}

void update_lock(const PreparedProject& project, const fs::path& root, const SearchSpace& search_space,
                 const LocalExecutor& executor, TuneResult& result) {
  result.entry.speedup = result.verdict.confirmation.speedup;
  std::vector<fs::path> profiles;
  if (result.verdict.confirmation.confirmed) {
    const Configuration& configuration = result.trials.at(*result.verdict.finalist - 1).configuration;
    const Recipe recipe = executor.recipe_of(configuration);
    profiles = {recipe.profile.folder, recipe.layout.folder, recipe.second.profile};
    std::erase(profiles, fs::path());
    result.entry.winner = {configuration,
                           search_space.usable.at(configuration.toolchain).toolchain.version,
                           recipe.flags,
                           project.builder->conventions(),
                           "",
                           profiles.empty() ? "" : project.baseline.identity,
                           completed(project.settings, values_of(configuration))};
    result.entry.winner->second_version = recipe.second.version;
    for (const auto& [name, supported] : search_space.usable) {
      if (!supported.toolchain.module.empty() &&
          (name == configuration.toolchain || name == configuration.second_toolchain()))
        result.entry.winner->modules[name] = supported.toolchain.module;
    }
    for (const Input& input : project.settings.declared.inputs) result.entry.winner->values.erase(input.name);
    result.commands = project.builder->commands_for(result.entry.winner->values);
    explain_winner(search_space, executor, result);
  }
  if (const std::string& options = result.commands.initial_cache; !options.empty())
    write_atomically(root / cmake_options_file, options);

  const fs::path& source = project.workspace->project();
  const Trial* locked_trial = result.locked_trial ? &result.trials.at(*result.locked_trial - 1) : nullptr;
  result.lock_kept = result.previous && still_stands(source, *result.previous,
                                                     {result.entry, profiles, result.verdict, locked_trial});
  if (!result.lock_kept) return write_lock(root, result.entry, profiles);
  if (result.entry.winner) result.entry.winner = result.previous->winner;
  if (root != source) write_lock(root, *result.previous, profiles_of(source, *result.previous));
}

}  // namespace autobuild
