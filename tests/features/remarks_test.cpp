#include "features/remarks.hpp"

#include <doctest/doctest.h>

#include "compilers/wrapper/rewriting/remark_flags.hpp"
#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

TEST_CASE("the remarks of GCC and of Clang tell vectorised loops from missed ones") {
  for (const auto& [compiler, family] : {std::pair("g++", Family::gcc), {"clang++-19", Family::clang}}) {
    const TemporaryDirectory folder;
    fs::create_directory(folder.path() / "remarks");
    write_file(folder.path() / "loops.cpp", R"(
      int a[999], b[999];
      void add(int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
      void chase(int n) { for (int i = 1; i < n; i++) a[i] = a[a[i - 1]]; }
      void straight() { a[0] = 1; })");
    Words argv{"-O3", "-c", "loops.cpp"};
    append(argv, remark_flags(parse_command_line(argv, Language::cxx), family, folder.path() / "remarks"));
    argv.insert(argv.begin(), compiler);
    REQUIRE(capture({.argv = argv, .directory = folder.path()}).exit.ok());
    CHECK(read_remarks(list_folder(folder.path() / "remarks").at(0)) ==
          std::map<std::string, CodeFeatures>{
              {"add(int)", {{"log_remarked_vectorised", 1}, {"log_remarked_missed", 0}}},
              {"chase(int)", {{"log_remarked_vectorised", 0}, {"log_remarked_missed", 1}}}});
  }
}
