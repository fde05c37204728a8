#pragma once

#include "compilers/configuration.hpp"
#include "compilers/wrapper/recipe.hpp"
#include "profiler/processor.hpp"
#include "project/settings.hpp"
#include "tuner/measurement/confirmation.hpp"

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
  std::string profile;   // a folder in autobuild.profiles/, with the compiler's and BOLT's; empty for none
  std::string profiled;  // the identity of the project's own binaries when that was made; empty if unknown
  Values values;         // of the variants, with the options for java and nvcc
  std::map<std::string, double> worths;  // what it loses without each of those, where that was measured
  bool keeps_semantics = true;           // false for one that only its workload has vouched for
};

// The result for one processor type.
struct LockEntry {
  std::string type;
  Processor processor;
  std::optional<Winner> winner;  // absent after "no gain"
  Speedup speedup;
  bool verified = true;
  Settings settings;
};

// Empty if the project has no lock. Throws UsageError for one that cannot be read.
std::vector<LockEntry> read_lock_file(const fs::path& file);
inline std::vector<LockEntry> read_lock(const fs::path& root) { return read_lock_file(root / lock_file); }

// The folders that hold the profiles of an entry of the lock in `root`: one, or none.
std::vector<fs::path> profiles_of(const fs::path& root, const LockEntry& entry);

// What write_lock would call these profiles. It depends on their content alone.
std::string profile_name(const std::string& type, const std::vector<fs::path>& folders);

// Replaces this processor type's entry, and leaves the others as they are. `profiles` are the folders that
// the winner was built with. At every moment the lock on disk is whole, and has its profiles.
void write_lock(const fs::path& root, LockEntry& entry, const std::vector<fs::path>& profiles);

// The one whose type is `name` or begins with it. Throws UsageError, which lists the known types.
Processor processor_named(const std::string& name, const std::vector<Processor>& known);

void to_json(Json& json, const LockEntry& entry);
void to_json(Json& json, const Winner& winner);
void to_json(Json& json, const Speedup& speedup);
void to_json(Json& json, const Flags& flags);

}  // namespace autobuild
