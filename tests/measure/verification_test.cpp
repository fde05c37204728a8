#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "tests/measure/baseline_runs.hpp"

using namespace autobuild;

TEST_CASE("what counts as a figure") {
  const auto figures = [](const std::string& line) {
    Words texts;
    for (const Figure& figure : parse_line(line).figures) texts.emplace_back(figure.text);
    return join(texts, "|");
  };
  CHECK(figures("x=-1.5e-3, y=.5 1.0D+02 12ms 3-4") == "-1.5e-3|.5|1.0D+02|12|3|4");
  CHECK(figures("x86 9f3a01 0x1f 12ab nan") == "");
  CHECK(figures("Fri Dec 25 16:10:31 2026-12-25T10:00:00Z 0m1.25s") ==
        "Fri|Dec|25|16:10:31|2026-12-25T10:00:00Z|0m1.25s");
}

TEST_CASE("output is exact by default") {
  Expected expected({"sum 1.50\n # #\n"});
  CHECK(expected.accepts("sum 1.50\n # #\n"));
  for (const char* text :
       {"sum 1.5\n # #\n", "sum 1.50\n#  #\n", "sum 1.50\n", "sum 1.50\n # #\n\n", "sum 1.50\n # #", ""}) {
    CHECK_FALSE(expected.accepts(text));
  }
}

TEST_CASE("under a tolerance, numbers are numbers") {
  Expected expected({"e 1000.0 r 1e-12 id 12345678901234567\n"}, {}, {.tolerance = {1e-6, 1e-9}});
  CHECK(expected.accepts("e  1.0000001D+03 r -2e-12 id 12345678901234567\n"));
  for (const char* text : {"e 1000.1 r 0 id 12345678901234567\n", "e nan r 0 id 12345678901234567\n",
                           "e 1e999 r 0 id 12345678901234567\n", "e 1000.0 r 1e-8 id 12345678901234567\n",
                           "e 1000.0 r 0 id 12345678901234568\n"}) {
    CHECK_FALSE(expected.accepts(text));
  }
}

TEST_CASE("binary data gets no tolerance") {
  CHECK_FALSE(
      Expected({std::string("\0 1.0", 5)}, {}, {.tolerance = {1, 1}}).accepts(std::string("\0 1.1", 5)));
}

TEST_CASE("one endless line stays in step when its numbers change length") {
  std::string expected;
  std::string actual;
  for (int count = 0; count < 400000; ++count) {
    expected += "1.5,";
    actual += "1.500000001,";
  }
  Expected reference({expected}, {}, {.tolerance = {1e-6, 0}});
  CHECK(reference.accepts(actual));
  CHECK_FALSE(reference.accepts(actual.replace(actual.size() - 12, 1, "2")));
}

TEST_CASE("without masks or a tolerance, outputs agree only if they are equal") {
  const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("01.-e:/ms T\n")));
  CHECK(rc::check([&] {
    const std::string original = *text;
    std::string changed = original;
    changed.replace(*rc::gen::inRange<size_t>(0, original.size() + 1), *rc::gen::inRange<size_t>(0, 2),
                    *rc::gen::resize(2, text));
    RC_ASSERT(Expected({original}).accepts(changed) == (original == changed));
  }));
}
