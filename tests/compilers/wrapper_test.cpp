#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "compilers/user_options.hpp"
#include "compilers/wrapper/probe_detection.hpp"
#include "compilers/wrapper/response_file.hpp"
#include "compilers/wrapper/rewrite.hpp"
#include "compilers/wrapper/step_name.hpp"
#include "compilers/wrapper/tool_name.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

using namespace autobuild;

namespace {

Recipe tuned() {
  return {.flags = {.compile = {{Language::c, {"-O3", "-march=znver3", "-flto"}}},
                    .link = {"-fuse-ld=lld"},
                    .replaces = std::string(always_replaced) + " -march=* -mtune=*"},
          .conventions = {.level = "-O2", .probes = {"src/have.c"}},
          .root = "/p"};
}

std::string rewritten(const std::string& command, const Recipe& recipe = tuned(),
                      const fs::path& directory = "/p") {
  return join(rewrite(parse_command_line(split(command), Language::c), Language::c, recipe, directory));
}

}  // namespace

TEST_CASE("only the optimisation choices are replaced") {
  CHECK(rewritten("-O2 -DX -funroll-loops -mtune=core2 -fwrapv -Werror -c a.c") ==
        "-O3 -march=znver3 -flto -DX -fwrapv -c a.c");
  CHECK(rewritten("a.o -Os -Xlinker -O1 -Wl,-O1 -o -O2") ==
        "-O3 -march=znver3 -flto -fuse-ld=lld a.o -Xlinker -O1 -Wl,-O1 -o -O2");
  CHECK(rewritten("-O2 -c start.S") == "-O2 -c start.S");
}

TEST_CASE("a hot file gets its own flags, wherever the compiler runs") {
  Recipe recipe = tuned();
  recipe.flags.files["src/hot.c"] = {"-O2", "-fno-ivopts"};
  CHECK(rewritten("-O2 -c ../src/hot.c", recipe, "/p/build") == "-O2 -fno-ivopts -c ../src/hot.c");
  CHECK(rewritten("-O2 -c hot.c", recipe) == "-O3 -march=znver3 -flto -c hot.c");
}

TEST_CASE("what is for executables reaches no library") {
  Recipe recipe = tuned();
  recipe.flags.program = {"-static", std::string(huge_heap_flag)};
  CHECK(contains(rewritten("a.o -o app", recipe), " -static {huge-heap} a.o"));
  for (const std::string command : {"-shared a.o -o a.so", "-r a.o -o b.o", "-c a.c"})
    CHECK(rewritten(command, recipe) == rewritten(command));
}

TEST_CASE("the user's value replaces the project's, however that is spelled") {
  Recipe recipe = tuned();
  recipe.flags = {.compile = {{Language::c, {"-DN=2"}}},
                  .replaces = user_row("-DN=2 --param=x=1 -fno-wrapv").replaces};
  CHECK(rewritten("-DN -DN=1 -D N=3 -UN -DNX=1 --param x=4 --param=xy=2 -fwrapv -c a.c", recipe) ==
        "-DN=2 -DNX=1 --param=xy=2 -c a.c");
}

TEST_CASE("a file with its own target keeps each -mllvm with its value") {
  Recipe recipe = tuned();
  recipe.flags.compile[Language::c] = {"-march=znver3", "-mllvm", "-misched=ilpmax"};
  CHECK(rewritten("-march=haswell -c a.c", recipe) == "-mllvm -misched=ilpmax -march=haswell -c a.c");
}

TEST_CASE("a file that departs from the project's conventions keeps its departure") {
  CHECK(rewritten("-O2 -O0 -flto -c a.c") == "-O2 -O0 -c a.c");
  CHECK(rewritten("-O1 -c a.c") == "-march=znver3 -flto -O1 -c a.c");
  CHECK(rewritten("-O2 -march=skylake-avx512 -c a.c") == "-O3 -flto -march=skylake-avx512 -c a.c");
  Recipe recipe = tuned();
  recipe.conventions.level = "-O0";
  CHECK(rewritten("-O0 -c a.c", recipe) == "-O3 -march=znver3 -flto -c a.c");
  recipe.conventions.level = "-Ofast";
  CHECK(rewritten("-Ofast -c a.c", recipe) == "-O3 -march=znver3 -flto -ffast-math -c a.c");
  CHECK(rewritten("-fno-finite-math-only -Ofast -c a.c", recipe) ==
        "-O3 -march=znver3 -flto -ffast-math -fno-finite-math-only -c a.c");
  recipe.flags.semantics[Language::c] = {"-fstack-protector"};
  CHECK(rewritten("-O0 -c a.c", recipe) == "-fstack-protector -O0 -c a.c");
}

TEST_CASE("whatever is no optimisation choice survives, in order, and a second rewrite changes nothing") {
  const std::vector<Words> kept{{"-DA=\"b c\""},
                                {"-I", "-O2"},
                                {"-fno-strict-aliasing"},
                                {"-lm"},
                                {"b.o"},
                                {"-fopenmp"},
                                {"-Xlinker", "-flto"},
                                {"--unknown"},
                                {"-MF", "x.c"},
                                {"-ffp-contract=off"},
                                {"-mno-fma"}};
  const std::vector<Words> replaced{{"-O2"}, {"-flto=4"}, {"-funroll-loops"}, {"-mtune=generic"}};
  CHECK(rc::check([&] {
    Words given{"-c", "a.c"};
    Words expected{"-O3", "-march=znver3", "-flto", "-c", "a.c"};
    for (const bool keep : *rc::gen::arbitrary<std::vector<bool>>()) {
      const Words words = *rc::gen::elementOf(keep ? kept : replaced);
      append(given, words);
      if (keep) append(expected, words);
    }
    Recipe recipe = tuned();
    RC_ASSERT(rewrite(parse_command_line(given, Language::c), Language::c, recipe, "/p") == expected);
    recipe.conventions = {.level = "-O3", .arch = "-march=znver3"};
    RC_ASSERT(rewrite(parse_command_line(expected, Language::c), Language::c, recipe, "/p") == expected);
  }));
}

TEST_CASE("GCC's profile has one name wherever the tree lies, and another for another object") {
  const auto key = [&](const std::string& command, const fs::path& root) {
    return profile_key(parse_command_line(split(command), Language::c), root, root);
  };
  // As in the lock of tests/formats/1.
  CHECK(key("-c main.c -o main.o", "/p") == "main-2046089913");
  CHECK(key("-c /p/a.c -o /p/a.o", "/p") == key("-c a.c", "/q"));
  CHECK(key("-c a.c -o a.o", "/p") != key("-c a.c -o shared/a.o", "/p"));
  CHECK(key("-c a.c -o CMakeFiles/t.dir/a.c.o", "/p") ==
        key("-c a.c-pp.c -o sub/CMakeFiles/t.dir/a.c.o", "/p"));
  CHECK(key("-c a.c -o CMakeFiles/t.dir/a.c.o", "/p") ==
        key("-c a.c -o CMakeFiles/t.dir/Release/a.c.o", "/p"));
}

TEST_CASE("probes are told from the project's own compilations") {
  const auto probes = [](const std::string& command, const fs::path& directory = "/p") {
    return is_probe(parse_command_line(split(command), Language::c), tuned(), directory);
  };
  CHECK(probes("conftest.c -o conftest"));
  CHECK(probes("-xc - -c"));
  CHECK(probes("-c a.c -o /dev/null"));
  CHECK(probes("-c src.c", "/p/build/CMakeFiles/CMakeScratch/TryCompile-x"));
  CHECK(probes("have.c", "/p/src"));
  CHECK_FALSE(probes("-c have.c"));
  CHECK_FALSE(probes("a.o b.o -o app"));
}

TEST_CASE("what a command line asks for") {
  CHECK(parse_command_line(split("-MM a.c"), Language::c).mode == CommandLine::Mode::preprocess);
  CHECK(parse_command_line(split("-v"), Language::c).mode == CommandLine::Mode::query);
  CHECK(parse_command_line(split("all.hpp -o all.gch"), Language::cxx).mode == CommandLine::Mode::compile);
  const CommandLine line = parse_command_line(split("a.F90 -x c b.txt -x none c.o -oapp"), Language::fortran);
  REQUIRE(line.sources.size() == 2);
  CHECK(line.sources[1].language == Language::c);
  CHECK(line.output == "app");
}

TEST_CASE("tools are known by name") {
  CHECK(tool_named("g++-12") == Tool::cxx);
  CHECK(tool_named("flang-new-19") == Tool::fortran);
  CHECK(tool_named("gcc-ar-12.2") == Tool::ar);
  for (const char* name :
       {"mpicc", "clang-format-19", "x86_64-w64-mingw32-gcc", "riscv64-linux-gnu-gcc", "12", ""})
    CHECK_FALSE(tool_named(name));
}

TEST_CASE("response files") {
  CHECK(parse_response_text("a\\ b 'c \"d'\r\n\"\" e\"f g\"") == Words{"a b", "c \"d", "", "ef g"});
  CHECK(rc::check(
      [](const Words& words) { RC_ASSERT(parse_response_text(to_response_text(words)) == words); }));

  const TemporaryDirectory folder;
  const auto name = [&](int level) { return "@" + (folder.path() / std::to_string(level)).string(); };
  for (int level = 0; level <= 32; ++level)
    write_file(name(level).substr(1), level < 32 ? name(level + 1) : "-O1");
  CHECK(expand_response_files({name(1), "@absent"}) == Words{"-O1", "@absent"});
  CHECK_THROWS_WITH_AS(expand_response_files({name(0)}), doctest::Contains("limit of 32"), UsageError);
}

TEST_CASE("a recipe reaches the wrapper whole") {
  Recipe recipe = tuned();
  recipe.compilers[Language::cxx] = "/a b/\"c\"\n";
  recipe.profile.mode = ProfileMode::generate;
  recipe.flags.files = {{"a b.c", {"-O2", "-g"}}, {"link", {"-O1"}}};
  const Recipe read = unpack_recipe(pack(recipe));
  CHECK(read.flags.files == recipe.flags.files);
  CHECK(read.compilers == recipe.compilers);
  CHECK(read.profile.mode == ProfileMode::generate);
  CHECK(read.flags.compile.at(Language::c) == recipe.flags.compile.at(Language::c));
  CHECK(read.conventions.probes == recipe.conventions.probes);
}
