// The exported script and the wrapper must rewrite every command alike.

#include <doctest/doctest.h>

#include <random>

#include "compilers/option_table.hpp"
#include "compilers/wrapper/probe_detection.hpp"
#include "compilers/wrapper/response_file.hpp"
#include "compilers/wrapper/rewrite.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "tuner/export/script.hpp"

using namespace autobuild;

namespace {

constexpr const char* hot_file = "src/h\xC3\xB6t $(x);'\"\n].c";

Recipe recipe_for(Family family, Family usual, const fs::path& root) {
  const Words flags{"-O3", "-march=znver3", "-mllvm", "-polly", "-DTEXT='$a;\"\\"};
  return {
      .family = family,
      .flags = {.compile = {{Language::c, flags}, {Language::fortran, {"-O3", "-flto", "-mmlir", "-fheap"}}},
                .files = {{hot_file, {"-O2", "-funroll-loops"}}, {"a.c", {"-O1"}}},
                .semantics = {{Language::c, {"-ffp-contract=off"}}},
                .link = {"-fuse-ld=lld"},
                .program = {"-static"},
                .replaces = std::string(always_replaced) + " -march=* --param=max-* -D(N|[x])=*"},
      .conventions = {.family = usual, .level = "-O2", .probes = {"have.c"}},
      .profile = {ProfileMode::use, root / "trained"},
      .root = root};
}

Words random_command(std::mt19937& random, const fs::path& root) {
  static const std::vector<Words> options{{"-c"},
                                          {"-c"},
                                          {"-S"},
                                          {"-shared"},
                                          {"-O2"},
                                          {"-O0"},
                                          {"-Ofast"},
                                          {"-march=core2"},
                                          {"-mno-fma"},
                                          {"-flto=4"},
                                          {"-Wall"},
                                          {"-Werror"},
                                          {"-Wl,-O1"},
                                          {"-Xlinker", "-O1"},
                                          {"-fipa-pta"},
                                          {"-mllvm", "-x"},
                                          {"-pipe"},
                                          {"-cpp"},
                                          {"--param", "max-unroll=2"},
                                          {"--param", "other=2"},
                                          {"-J", "mod"},
                                          {"-Jmod"},
                                          {"-D(N|[x])=1"},
                                          {"-DN=1"},
                                          {"-I", ""},
                                          {"-DA=a b\n$x*"},
                                          {"-o", "out/a.o"},
                                          {"-oCMakeFiles/t.dir/a.c.o"},
                                          {"-oCMakeFiles/t.dir/Release/a.c.o"},
                                          {"-x", "assembler"},
                                          {"-x", "c"},
                                          {"b.o"},
                                          {"a.c"}};
  const Words inputs{"a.c", "./lib/a.c", hot_file,   root / "src/../b.F90", "have.c", "conftest.c", "start.S",
                     "a.h", "a.o",       "--version"};
  Words words;
  for (auto count = random() % 7; count > 0; --count) append(words, options[random() % options.size()]);
  words.push_back(inputs[random() % inputs.size()]);
  return words;
}

void compare_with_wrapper(const std::string& toolchain, Family usual) {
  const TemporaryDirectory folder;
  const fs::path root = fs::canonical(folder.path()) / "a project";
  const fs::path home = root.parent_path() / "unpacked";
  const Recipe recipe = recipe_for(family_named(toolchain), usual, root);
  write_file(root / "lib/a.c", "");
  for (const std::string name : {"gcc", "gfortran", "clang", "flang", "icx", "ifx"}) {
    write_file(root / "bin" / name,
               "#!/bin/sh\n[ \"$1\" = -dumpversion ] && echo 99 || printf '%s\\0' \"$@\"\n");
    fs::permissions(root / "bin" / name, fs::perms::owner_all);
  }

  std::mt19937 random(1);
  struct Case {
    Language driver;
    Words given;
    Words expected;
  };
  std::vector<Case> cases;
  Recipe unpacked = recipe;
  unpacked.profile.folder = home / "profile";
  write_file(recipe.profile.folder / merged_profile, "");
  while (cases.size() < 80) {
    const Language driver = cases.size() % 4 == 0 ? Language::fortran : Language::c;
    const Words given = random_command(random, root);
    const CommandLine line = parse_command_line(given, driver);
    const bool probe = line.mode == CommandLine::Mode::query || is_probe(line, recipe, root);
    const Words expected = probe ? translate(line, driver, recipe) : rewrite(line, driver, unpacked, root);
    if (const auto key = std::ranges::find(expected, "-dumpbase"); key != expected.end())
      write_file(recipe.profile.folder / (key[1] + ".gcda"), "");
    cases.push_back({driver, given, expected});
  }

  write_file(root / "script",
             standalone_script({toolchain, recipe, {Language::c, Language::fortran}, {}, {root / "bin"}}));
  const Captured installed = capture({.argv = {"bash", root / "script", home}});
  REQUIRE_MESSAGE(installed.exit.ok(), installed.text);
  for (size_t number = 0; const auto& [driver, given, expected] : cases) {
    Words argv{home / "tools" / (driver == Language::c ? "cc" : "f95")};
    write_file(root / "response", to_response_text(given));
    append(argv, number++ % 3 == 0 ? Words{"@response"} : given);
    CAPTURE(shell_join(given));
    CHECK(shell_join(unpack_words(capture({.argv = argv, .directory = root}).text)) == shell_join(expected));
  }
}

}  // namespace

TEST_CASE("the exported script rewrites commands as the wrapper does") {
  SUBCASE("the project's own family") { compare_with_wrapper("gcc-99", Family::gcc); }
  SUBCASE("GCC for Clang") { compare_with_wrapper("gcc-99", Family::clang); }
  SUBCASE("Clang for GCC") { compare_with_wrapper("clang-99", Family::gcc); }
  SUBCASE("Intel for GCC") { compare_with_wrapper("intel-99", Family::gcc); }
}
