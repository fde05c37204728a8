#pragma once

// GCC names a compilation's PGO data after the object's full path, which changes when the tree moves. The
// options that would rename the data also rename the dependency file, the .dwo file and the saved
// temporaries. So GCC is instead given a folder in which the data has the name that GCC expects.

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/recipe.hpp"

namespace autobuild {

// The folder where GCC reads PGO data. It is the same text in every build, since debug information records
// it.
std::string gcc_profile_folder();

// Where an instrumented program writes its counts. Symbolic links lead from there to the folder of PGO data.
std::string gcc_counts_folder(const fs::path& profiles);

class GccProfileNames {
 public:
  // `arguments` are those that rewrite gave for `line`. One may be added to them.
  GccProfileNames(const fs::path& compiler, Words& arguments, const CommandLine& line, const Recipe& recipe);

  // Before the compilation, puts the PGO data, or the links for the counts, where GCC will look.
  void provide(const fs::path& scratch) const;

  // After an instrumented compilation, moves its flow graphs beside the counts.
  void collect_flow_graphs() const;

 private:
  struct Names {
    fs::path auxiliary;  // what GCC calls the compilation's side outputs, without an extension
    fs::path expected;   // GCC's name for the PGO data, within its folder.
    std::string stored;  // Our name for it, without an extension.
  };
  const Recipe& recipe_;
  std::vector<Names> names_;
};

}  // namespace autobuild
