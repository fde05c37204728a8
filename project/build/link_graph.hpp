#pragma once

#include <map>
#include <set>

#include "compilers/wrapper/build_record.hpp"

namespace autobuild {

// Which objects went into which programs and libraries of a build. Its products must still be in place.
class LinkGraph {
 public:
  explicit LinkGraph(const std::vector<BuildStep>& steps);

  // The compilations whose code is in this program or library, or in a library that it was linked with.
  std::set<const BuildStep*> units_in(const fs::path& product) const;

  // The programs and shared libraries that no other link reads.
  std::vector<fs::path> final_products() const;

  // Whether a tool other than a compiler or an archiver, such as `ld -r`, seems to have read objects: a link
  // has an object that no compiler made, and some compiler's object is in no link.
  bool has_reworked_objects() const;

 private:
  std::vector<fs::path> parts_of(const fs::path& file) const;
  void add_parts(const fs::path& file, std::set<fs::path>& reached) const;

  std::multimap<fs::path, const BuildStep*> units_;   // by output
  std::multimap<std::string, fs::path> objects_;      // by file name
  std::map<fs::path, std::vector<fs::path>> inputs_;  // by the link's output
};

// A program that a build made and then started.
struct StartedProgram {
  std::string name;
  bool before_a_compilation = false;
};

// From what compilers/toolchains/program_log.c wrote, and the record of the same build.
std::vector<StartedProgram> parse_program_log(std::string_view log, std::string_view record);

// The names of the steps that compile only generators. A generator is a program that the build starts before
// it has compiled everything, and that the workload's commands do not name.
Words generator_steps(const LinkGraph& graph, const std::vector<StartedProgram>& started,
                      const std::string& workload);

}  // namespace autobuild
