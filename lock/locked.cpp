#include "lock/locked.hpp"

#include <fmt/core.h>

#include "compilers/toolchains/modules.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// The instruction sets that a processor needs to run the winner. A portable target needs fewer than the
// tuning's processor had.
Words instruction_sets_of(const LockEntry& entry, const Winner& winner) {
  if (!winner.configuration.has("target")) return {};
  Words sets;
  for (const auto& [level, more] : {std::pair("x86-64", "sse2"),
                                    {"x86-64-v2", "cx16 pni popcnt sse4_1 sse4_2 ssse3"},
                                    {"x86-64-v3", "abm avx avx2 bmi1 bmi2 f16c fma movbe"},
                                    {"x86-64-v4", "avx512bw avx512cd avx512dq avx512f avx512vl"}}) {
    append(sets, split(more));
    if (entry.settings.target == level) return sets;
  }
  return {entry.processor.isa.begin(), entry.processor.isa.end()};
}

Toolchain installed_toolchain(const std::string& name, const std::string& version, const Winner& winner,
                              std::vector<Toolchain> installed, const Notify& warn) {
  const std::string module = winner.modules.contains(name) ? winner.modules.at(name) : "";
  if (std::optional<Toolchain> loaded = module.empty() ? std::nullopt : load_toolchain(module)) {
    if (!installed.empty()) loaded->bolt = installed.front().bolt;
    installed.insert(installed.begin(), *loaded);
  }
  const auto toolchain = std::ranges::find(installed, name, &Toolchain::name);
  if (toolchain == installed.end() && !module.empty()) {
    throw UsageError(fmt::format(
        "{0} names {1} from the module {2}, which could not be loaded; run `module load {2}` first, "
        "or run `autobuild tune` again",
        lock_file, printable(name), printable(module)));
  }
  if (toolchain == installed.end()) {
    throw UsageError(
        fmt::format("{} names {}, which is not installed; install it, or run `autobuild tune` again",
                    lock_file, printable(name)));
  }
  if (toolchain->version != version)
    warn(fmt::format("the lock was made with {} {}, and this is {}", name, printable(version),
                     toolchain->version));
  return *toolchain;
}

}  // namespace

std::optional<fs::path> nearest_folder_with(const std::string& name) {
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (fs::exists(folder / name)) return folder;
    if (folder == folder.parent_path()) return std::nullopt;
  }
}

fs::path find_lock() {
  if (const std::optional<fs::path> folder = nearest_folder_with(lock_file)) return *folder;
  throw UsageError(fmt::format("there is no {} here or above; run `autobuild tune` first", lock_file));
}

std::string wanted_type(const std::vector<LockEntry>& entries, const std::string& processor) {
  std::vector<Processor> known;
  known.reserve(entries.size());
  for (const LockEntry& entry : entries) known.push_back(entry.processor);
  return (processor.empty() ? this_processor() : processor_named(processor, known)).type();
}

std::string no_entry_for(const std::string& type, const std::vector<LockEntry>& entries) {
  Words types;
  for (const LockEntry& entry : entries) types.push_back(subject_of(entry));
  return fmt::format("the lock has no entry for this processor type, {} (it has {})", type,
                     printable(join(types, ", ")));
}

Toolchain find_toolchain(const Winner& winner, const std::vector<Toolchain>& installed, const Notify& warn) {
  const std::string& name = winner.configuration.toolchain;
  Toolchain toolchain = installed_toolchain(name, winner.compiler_version, winner, installed, warn);
  for (const auto& [language, flags] : winner.flags.compile) {
    if (toolchain.compiles(language)) continue;
    throw UsageError(
        fmt::format("{} names {}, whose {} compiler is not installed", lock_file, name, name_of(language)));
  }
  if (!winner.flags.bolt.empty() && toolchain.bolt.empty()) {
    throw UsageError(fmt::format(
        "{} needs llvm-bolt, which is not installed; install it, or run `autobuild tune` again", lock_file));
  }
  return toolchain;
}

void find_second_toolchain(Recipe& recipe, const Winner& winner, const std::vector<Toolchain>& installed,
                           const Notify& warn) {
  if (const std::string& name = winner.flags.second.toolchain; !name.empty())
    use_second_toolchain(recipe, installed_toolchain(name, winner.second_version, winner, installed, warn));
}

Recipe recipe_of(const LockEntry& entry, const fs::path& root) {
  const Winner& winner = *entry.winner;
  Recipe recipe{.family = winner.configuration.family(),
                .flags = winner.flags,
                .conventions = winner.conventions,
                .instruction_sets = instruction_sets_of(entry, winner),
                .fat_objects = true,
                .root = root};
  // A part of the project that the tuning did not build may be in another language.
  for (const auto& [language, other] :
       {std::pair(Language::c, Language::cxx), {Language::cxx, Language::c}}) {
    if (winner.flags.compile.contains(other))
      recipe.flags.compile.emplace(language, winner.flags.compile.at(other));
    if (winner.flags.semantics.contains(other))
      recipe.flags.semantics.emplace(language, winner.flags.semantics.at(other));
  }
  if (winner.profile.empty()) return recipe;
  const ProfileUse stored{ProfileMode::use, root / profiles_folder / winner.profile};
  if (winner.configuration.has("pgo")) recipe.profile = stored;
  if (!winner.flags.bolt.empty()) recipe.layout = stored;
  if (!winner.flags.second.profiled.empty()) recipe.second.profile = stored.folder;
  if (list_folder(stored.folder).empty()) {
    throw UsageError(fmt::format("{} needs {}/{}, which is missing; commit that folder with the lock",
                                 lock_file, profiles_folder, printable(winner.profile)));
  }
  return recipe;
}

}  // namespace autobuild
