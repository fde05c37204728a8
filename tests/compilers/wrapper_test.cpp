#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "compilers/options/user_options.hpp"
#include "compilers/wrapper/commands/link_inputs.hpp"
#include "compilers/wrapper/commands/probe_detection.hpp"
#include "compilers/wrapper/commands/response_file.hpp"
#include "compilers/wrapper/commands/step_name.hpp"
#include "compilers/wrapper/commands/tool_name.hpp"
#include "compilers/wrapper/rewriting/rewrite.hpp"
#include "compilers/wrapper/running/fat_object.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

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

TEST_CASE("a debug build, a test and a kernel keep their flags, and no library sets the rounding mode") {
  Recipe recipe = tuned();
  recipe.flags.program = {"-static"};
  for (const std::string command :
       {"-g -c a.c", "-Og -c a.c", "-O2 -fsanitize=address -c a.c", "-O2 -m32 -c a.c"})
    CHECK(rewritten(command, recipe) == command);
  CHECK(rewritten("-fsanitize=address a.o", recipe) == "-O3 -flto -fuse-ld=lld -fsanitize=address a.o");
  CHECK(rewritten("-O2 -fno-lto -c a.c") == "-O3 -march=znver3 -fno-lto -c a.c");
  CHECK(rewritten("-O2 -fno-lto -flto -c a.c") == "-O3 -march=znver3 -flto -c a.c");
  CHECK(rewritten("-O2 -S a.c") == "-O3 -march=znver3 -S a.c");

  recipe.conventions.like_debug = {"a.c\na.o"};
  recipe.conventions.special = {"-m32"};
  recipe.conventions.own_target = {"kernel.c"};
  CHECK(rewritten("-g -m32 -c a.c", recipe) == "-O3 -march=znver3 -flto -g -m32 -c a.c");
  recipe.flags.compile[Language::c] =
      split("-march=znver3 -Xflang -target-feature -Xflang +avx2 -Xflang -x -ffast-math");
  CHECK(rewritten("-msse2 -c kernel.c", recipe) == "-Xflang -x -ffast-math -msse2 -c kernel.c");
  CHECK_FALSE(contains(rewritten("-shared a.o", recipe), "-ffast-math"));
}

TEST_CASE("each input of a link is found and replaced, however it is named") {
  const TemporaryDirectory folder;
  const std::string at = folder.path();
  for (const char* name : {"a.o", "libone.a", "libtwo.a", "libtwo.so"}) write_file(folder.path() / name, "");
  const auto linked = [&](const std::string& command) {
    const CommandLine line = parse_command_line(split(replace_all(command, "@", at)), Language::c);
    return replace_all(join(substitute_link_inputs(
                           line, [](const fs::path& file) { return "new-" + file.filename().string(); })),
                       at, "@");
  };
  CHECK(linked("@/a.o -lm -o @/a.o") == "new-a.o -lm -o @/a.o");
  CHECK(linked("-l one -ltwo -L @") == "-Xlinker new-libone.a -Xlinker new-libtwo.so -L @");
  CHECK(linked("-L@ -Wl,-Bstatic,-ltwo -Wl,-z,now") ==
        "-L@ -Xlinker -Bstatic -Xlinker new-libtwo.a -Wl,-z,now");
  CHECK(linked("-L@ -l:libtwo.a -Xlinker @/a.o") == "-L@ -Xlinker new-libtwo.a -Xlinker new-a.o");
}

TEST_CASE("the LTO part of each fat object is found in an archive, and no damaged archive is misread") {
  const Recipe recipe{.compiler_version = "12.2.0"};
  const TemporaryDirectory folder;
  const fs::path archive = folder.path() / "all.a";
  const auto bytes = [](const ObjectPlace& place) {
    return read_bytes(place.file, place.offset, place.size);
  };
  CHECK(rc::check([&](const std::string& ordinary, const std::string& lto, bool thin) {
    const std::string name = std::string(*rc::gen::inRange(1, 40), 'n') + " .o";
    write_file(folder.path() / name, fat_object(ordinary, lto, recipe));
    write_file(folder.path() / "plain.o", ordinary);
    fs::remove(archive);
    RC_ASSERT(run_tool({"ar", thin ? "qcST" : "qcS", archive, folder.path() / name,
                        folder.path() / "plain.o"}) == 0);
    const std::vector<ObjectPlace> members = archive_members(archive);
    RC_ASSERT(members.size() == 2U);
    RC_ASSERT(members[0].name == name);
    RC_ASSERT(bytes(lto_part(members[0], recipe).value_or(ObjectPlace())) == lto);
    RC_ASSERT(!lto_part(members[0], {.compiler_version = "12.3.0"}));
    RC_ASSERT(!lto_part(members[1], recipe));
    RC_ASSERT(bytes(members[1]) == ordinary);
    fs::resize_file(archive, *rc::gen::inRange<uintmax_t>(0, fs::file_size(archive)));
    for (const ObjectPlace& member : archive_members(archive)) RC_ASSERT(bytes(member).size() == member.size);
  }));
}

TEST_CASE("an export finds the project's root from a build folder inside or outside it") {
  const TemporaryDirectory folder;
  const fs::path root = folder.path() / "project";
  for (const char* name : {"Makefile", "a.c", "lib/Makefile", "lib/a.c"}) write_file(root / name, "");
  const auto found = [&](const std::string& source, const fs::path& directory) {
    return find_root({"Makefile", "a.c", "gone.c", "lib/a.c"},
                     parse_command_line({"-c", source}, Language::c), directory);
  };
  CHECK(found("a.c", root / "lib") == root);
  CHECK(found("../project/lib/a.c", folder.path() / "build") == root);
  CHECK(found("../common/b.c", root) == root);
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
