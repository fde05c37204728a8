#include "compilers/wrapper/rewriting/shared_text.hpp"

#include <doctest/doctest.h>

#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

namespace {

std::string obstacle_for(const std::string& header, const std::string& source = "") {
  const TemporaryDirectory folder;
  write_file(folder.path() / "include/shared.hpp", "#pragma once\n#include <cstddef>\n" + header + "\n");
  write_file(folder.path() / "hot.cpp", "#include \"shared.hpp\"\n#include \"shared.hpp\"\n" + source + "\n");
  Words outputs;
  for (const char* compiler : {"g++", "clang++-19"}) {
    const Captured result =
        capture({.argv = {compiler, "-E", "-fdirectives-only", "-w", "-Iinclude", "hot.cpp"},
                 .directory = folder.path()});
    REQUIRE(result.exit.ok());
    outputs.push_back(result.text);
  }
  return obstacle_to_mixing(outputs[0], outputs[1]);
}

}  // namespace

TEST_CASE("a header that both compilers read alike allows a mix, however it is written") {
  CHECK(obstacle_for(R"(/* A comment with an "open quote
# 3 "and what looks like a marker" */
#define TWICE(x, y) \
  ((x) + /* one */ (y))  // It's "two
const char quote = '"', *text = "a /* b \" // c";
#if 0
struct Unused { int x; };
#endif
struct Cell { long big = 1'000; };)",
                     "#ifdef __clang__\nint only_here;\n#endif") == "");
}

TEST_CASE("a header that differs between the compilers rules out a mix") {
  for (const char* text : {"struct Cell {\n#ifdef __clang__\nint pad;\n#endif\nint x; };",
                           "#if __GNUC__ >= 5\n#define BLOCK 8\n#else\n#define BLOCK 4\n#endif",
                           "#ifdef __clang__\n#pragma pack(1)\n#endif"})
    CHECK(obstacle_for(text) == "include/shared.hpp reads differently under each");
}

TEST_CASE("code on which the compilers disagree rules out a mix") {
  CHECK(obstacle_for("void add(unsigned __int128);") == "include/shared.hpp uses __int128");
  CHECK(obstacle_for("", "void f() {\n#pragma omp parallel\n{}\n}") == "hot.cpp uses OpenMP");
  const std::string directive = "# 1 \"a.cpp\"\n#pragma omp for\n";
  CHECK(obstacle_to_mixing(directive, directive, false) == "");
  CHECK(obstacle_to_mixing(directive + "omp_get_wtime();", directive, false) == "a.cpp uses OpenMP");
  CHECK(obstacle_to_mixing("# 1 \"a.cpp\"\n# 1 \"/usr/include/c++/11/vector\" 1 3\n",
                           "# 1 \"a.cpp\"\n# 1 \"/usr/include/c++/12/vector\" 1 3\n") != "");
}
