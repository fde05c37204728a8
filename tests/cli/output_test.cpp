#include "cli/output/output.hpp"

#include <doctest/doctest.h>

using namespace autobuild;

TEST_CASE("a file that only adds flags shows just those, and another shows all of its own") {
  const Configuration configuration{
      "gcc-12", {{"level", "O3"}, {"pgo", "on"}}, {{"a.c", {{"unroll", "on"}}}, {"b.c", {{"level", "O2"}}}}};
  const Flags flags{
      .compile = {{Language::c, {"-O3", "-march=znver3"}}},
      .files = {{"a.c", {"-O3", "-march=znver3", "-funroll-loops"}}, {"b.c", {"-O2", "-march=znver3"}}}};
  CHECK(flag_lines(flags, configuration) == Words{"-O3 -march=znver3 -fprofile-use",
                                                  "a.c: also -funroll-loops",
                                                  "b.c: -O2 -march=znver3 -fprofile-use"});
}
