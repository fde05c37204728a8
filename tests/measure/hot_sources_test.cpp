#include "measure/profiling/hot_sources.hpp"

#include <doctest/doctest.h>

#include "project/binaries/elf_file.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

namespace {

// Two files that each have a static function `step` and a copy of the inline function `shared`.
struct LinkedProgram {
  LinkedProgram() {
    const std::string common =
        "extern \"C\" { inline int shared(int x) { return x + 1; } static int step(int x) { return x * 3; "
        "}\n";
    write_file(path("a.cpp"), common + "int a(int x) { return shared(step(x)); } }");
    write_file(path("b.cpp"), common + "int b(int x) { return shared(step(x)); } }");
    write_file(path("main.cpp"), "int main() {}");
    BuildStep link{.output = path("app")};
    for (const std::string name : {"b", "a", "main"}) {
      steps.push_back({.source = path(name + ".cpp"), .output = path(name + ".o"), .flags = {"-c"}});
      REQUIRE(capture({.argv = {"g++", "-c", steps.back().source, "-o", steps.back().output}}).exit.ok());
      link.inputs.push_back(steps.back().output);
    }
    REQUIRE(
        capture({.argv = {"gcc", path("b.o"), path("a.o"), path("main.o"), "-o", path("app")}}).exit.ok());
    steps.push_back(link);
  }
  fs::path path(const std::string& name) const { return folder.path() / name; }
  // The address of the last function of that name. For `step`, that is the one in a.cpp.
  uint64_t address_of(const std::string& function) const {
    uint64_t address = 0;
    for (const auto& [name, entry] : ElfFile(path("app")).symbols(SHT_SYMTAB)) {
      if (name == function) address = std::max(address, entry.st_value);
    }
    return address;
  }
  HotSources trace(const Hits& hits) const { return find_hot_sources({{path("app"), hits}}, steps); }

  TemporaryDirectory folder;
  std::vector<BuildStep> steps;
};

}  // namespace

TEST_CASE("samples are traced to the object that the linker took their code from") {
  const LinkedProgram program;
  using Shares = std::map<fs::path, double>;
  const uint64_t step = program.address_of("step");
  CHECK(program.trace({{program.address_of("shared"), 200}}).shares == Shares{{program.path("b.cpp"), 1}});
  CHECK(program.trace({{step, 200}}).shares == Shares{{program.path("a.cpp"), 1}});

  const HotSources both =
      program.trace({{step, 150}, {program.address_of("b"), 49}, {program.address_of("main"), 1}});
  CHECK(both.shares == Shares{{program.path("a.cpp"), 0.75}, {program.path("b.cpp"), 0.245}});
  CHECK(both.build_share == doctest::Approx(2.0 / 3).epsilon(0.02));

  INFO("Samples that are too few, or lie in no known object, name no source.");
  CHECK(program.trace({{step, 20}}).shares.empty());
  CHECK(program.trace({{step, 150}, {program.address_of("_start"), 50}}).shares.empty());
}
