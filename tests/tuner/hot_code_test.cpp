#include "tuner/trials/hot_code.hpp"

#include <doctest/doctest.h>

#include "support/files/files.hpp"
#include "support/process/process.hpp"

using namespace autobuild;

TEST_CASE("hot code is the same wherever cold code pushes it, and not when it changes") {
  const TemporaryDirectory folder;
  write_file(folder.path() / "main.c", R"(
    int total;
    void cold(void) { __asm__(".skip " PADDING ", 0x90"); }
    __attribute__((noinline)) int helper(int x) { return total += x; }
    __attribute__((noinline)) int hot(int x) { return total * FACTOR + helper(x) + helper(total); }
    int main(int argc, char** argv) { return hot(argc); })");
  const auto identity = [&](const std::string& padding, const std::string& factor,
                            const std::set<std::string>& names) {
    REQUIRE(run({.argv = {"gcc", "-O2", "-DPADDING=\"" + padding + "\"", "-DFACTOR=" + factor, "main.c"},
                 .directory = folder.path()})
                .ok());
    return hot_code_identity({folder.path() / "a.out"}, names);
  };
  const std::string first = identity("16", "77", {"hot"});
  CHECK_FALSE(first.empty());
  CHECK(identity("400", "77", {"hot"}) == first);
  CHECK(identity("16", "79", {"hot"}) != first);
  CHECK(identity("16", "77", {"hot", "inlined_away"}).empty());
}
