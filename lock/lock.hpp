#pragma once

#include "compilers/options/configuration.hpp"
#include "compilers/wrapper/recipe.hpp"
#include "measure/timing/confirmation.hpp"
#include "profiler/hardware/processor.hpp"
#include "project/settings/settings.hpp"

namespace autobuild {

inline constexpr const char* lock_file = "autobuild.lock.json";
inline constexpr const char* profiles_folder = "autobuild.profiles";

// All that it takes to build the winner again. The flags are stored as they were spelled, so that a later
// option table cannot change what a lock means.
struct Winner {
  Configuration configuration;
  std::string compiler_version;
  Flags flags;
  Conventions conventions;
  // The folder in autobuild.profiles/ with the PGO data of the compiler and of BOLT. It is empty if there is
  // none.
  std::string profile;
  // The identity of the project's own binaries when the PGO data was made, or empty if that is unknown.
  std::string profiled;
  Values values;  // The values of the variants, including the options for java and nvcc.
  // The speedup that each of those values contributes, where it was measured.
  std::map<std::string, double> contributions;
  // False for a winner that was verified only on its workload. See lock_upgrade.hpp.
  bool keeps_semantics = true;
  std::string second_version;  // The version of the compiler in `flags.second`, if there is one.
  std::map<std::string, std::string> modules;  // The environment module of each toolchain that came from one.
};

// The result for one processor type, or for some variants on it.
struct LockEntry {
  std::string type;  // As lock_key gives it.
  Processor processor;
  std::optional<Winner> winner;  // absent after "no gain"
  Speedup speedup;
  bool verified = true;
  Settings settings;
  Values variant;  // The values that `tune --variant` held fixed.

  // The low end of the winner's speedup, by which competing entries are ranked. It is 0 without a winner.
  double certain_gain() const { return winner ? speedup.low : 0; }
};

// What an entry is stored under: the processor type, and for a variant's own entry a hash of its values too.
std::string lock_key(const std::string& type, const Values& variant);
// "TYPE", or "TYPE with method=radix"
std::string subject_of(const LockEntry& entry);

// Empty if the project has no lock. Throws UsageError for one that cannot be read.
std::vector<LockEntry> read_lock_file(const fs::path& file);
inline std::vector<LockEntry> read_lock(const fs::path& root) { return read_lock_file(root / lock_file); }

std::optional<LockEntry> entry_for(const std::vector<LockEntry>& entries, const std::string& type);

// The folders that hold the PGO data of an entry of the lock in `root`. There is at most one.
std::vector<fs::path> profiles_of(const fs::path& root, const LockEntry& entry);

// The folder name that write_lock would give this PGO data. It depends on the content alone.
std::string profile_name(const std::string& type, const std::vector<fs::path>& folders);

// Replaces this processor type's entry, and leaves the others as they are. `profiles` are the folders of PGO
// data that the winner was built with. The lock on disk is complete at every moment, and so is its PGO data.
void write_lock(const fs::path& root, LockEntry& entry, const std::vector<fs::path>& profiles);

// The processor whose type is `name` or begins with it. Throws UsageError, with the known types, if there is
// not exactly one.
Processor processor_named(const std::string& name, const std::vector<Processor>& known);

void to_json(Json& json, const LockEntry& entry);
void to_json(Json& json, const Winner& winner);
void to_json(Json& json, const Speedup& speedup);
void to_json(Json& json, const Flags& flags);

}  // namespace autobuild
