#include <doctest/doctest.h>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "tuner/verification/line_reader.hpp"
#include "tuner/verification/reference.hpp"

using namespace autobuild;

namespace {

// A baseline that printed `plain` in its plain runs, and `fast` under the fast clock.
class Expected {
 public:
  explicit Expected(const Words& plain, const std::optional<std::string>& fast = {},
                    const VerifySettings& settings = {})
      : reference_(settings, std::nullopt, folder_.path() / "reference") {
    for (const std::string& text : plain) reference_.add_run(printed(text), false);
    if (fast) reference_.add_run(printed(*fast), true);
    coverage = reference_.settle();
  }
  bool accepts(const std::string& text) { return !reference_.compare(printed(text)); }
  Coverage coverage;

 private:
  Outputs printed(const std::string& text) {
    write_file(folder_.path() / "out", text);
    write_file(folder_.path() / "err", "");
    return {folder_.path() / "out", folder_.path() / "err", {}};
  }
  TemporaryDirectory folder_;
  Reference reference_;
};

}  // namespace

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

TEST_CASE("a timing that repeats is still found, and its neighbours are still checked") {
  Expected expected({"step 1 time 0.25 wall 0.4 s\n", "step 1 time 0.25 wall 0.4 s\n"},
                    "step 1 time 0.25 wall 24.9 s\n");
  CHECK(expected.coverage.masked == Words{"stdout: step 1 time 0.25 wall [0.4] s"});
  CHECK(expected.accepts("step 1 time 0.25 wall   90 ms\n"));
  CHECK_FALSE(expected.accepts("step 1 time 0.26 wall 0.4 s\n"));
}

TEST_CASE("rates, dates, hosts and tables of timings are masked") {
  const auto report = [](double time, int day, const char* host) {
    return fmt::format(
        "Host: {}\nOn Dec {} 10:00:{:02} 2026\nFOM = {:.1f} (z/s)\nsolve {:9.4f} {:8.3f}\nrest  {:9.4f} "
        "{:8.3f}\nsum 5\n",
        host, day, day, 1000 / time, time, 90 - day / 7.0, day * 1e-4, 10 + day / 7.0);
  };
  Expected expected({report(0.5, 25, "n1"), report(0.52, 26, "n2")}, report(31, 17, "n1"));
  CHECK(expected.accepts(report(0.1, 3, "n7")));
  CHECK_FALSE(expected.accepts(replace_all(report(0.1, 3, "n7"), "sum 5", "sum 6")));
}

TEST_CASE("a table of timings goes on through its empty rows, and ends with its last timing") {
  const std::string table =
      "solve   0.50   99.0\nvisit   0.00    0.0\nhalo    0.00    0.1\nerror   0.00    0.0\n";
  Expected expected({table},
                    "solve  31.00   98.0\nvisit   0.00    0.0\nhalo    0.02    0.2\nerror   0.00    0.0\n");
  CHECK(expected.accepts(
      "solve   0.10   97.0\nvisit   0.00    0.1\nhalo    0.00    0.5\nerror   0.00    0.0\n"));
  CHECK_FALSE(expected.accepts(replace_all(table, "error   0.00", "error   0.01")));
}

TEST_CASE("a result is never masked for its name") {
  for (const std::string label :
       {"time", "rate", "simulated time", "Elapsed model time", "speed", "cycles"}) {
    CAPTURE(label);
    CHECK_FALSE(Expected({label + " = 12.5 s\n"}, label + " = 12.5 s\n").accepts(label + " = 12.6 s\n"));
  }
  // Nor because it depends on a seed from the clock, or on a race.
  CHECK_FALSE(Expected({"checksum 4711\n"}, "checksum 9000\n").accepts("checksum 1\n"));
  CHECK_THROWS_AS(Expected({"took 0.5 s, sum 10\n", "took 0.6 s, sum 11\n"}), Failure);
  CHECK_THROWS_WITH_AS(Expected({"time 1.00000001\n", "time 1.00000003\n"}),
                       doctest::Contains("--tolerance 1e-06"), Failure);
}

TEST_CASE("where the clock cannot be reached, only unmistakable wording is masked") {
  CHECK(Expected({"Elapsed time: 0.4 s\nsum 5\n"}).accepts("Elapsed time: 0.1 s\nsum 5\n"));
  CHECK_FALSE(Expected({"Elapsed time: 0.4 s\n"}).coverage.verified);
}

TEST_CASE("wording masks nothing that the fast clock left alone") {
  CHECK_FALSE(Expected({"elapsed = 12.5\n"}, "elapsed = 12.5\n").accepts("elapsed = 12.6\n"));
}

TEST_CASE("progress lines are left out only if they vary") {
  Expected expected({"\rRead 1\r  \rdone 5\r\n"}, "\rRead 1\rRead 4\r  \rdone 5\r\n");
  CHECK(expected.accepts("done 5\r\n"));
  CHECK_FALSE(expected.accepts("\rRead 1\r  \rdone 6\r\n"));
  CHECK_FALSE(Expected({"sum 1\r"}, "sum 1\r").accepts("sum 2\r"));
}

TEST_CASE("a count of ticks is a timing, and other changes come with settings that work") {
  CHECK(Expected({"  (= 172 clock ticks)\n", "  (= 295 clock ticks)\n"}).accepts("  (= 1 clock ticks)\n"));
  const Words runs{"  (free memory: 172 MB)\nsum 5\n", "  (free memory: 295 MB)\nsum 5\n"};
  CHECK_THROWS_WITH_AS(Expected(runs, {}), doctest::Contains(R"({"ignore": ["free memory:"]})"), Failure);
  CHECK_THROWS_WITH_AS(Expected(runs, {}), doctest::Contains(R"({"stdout": false})"), Failure);
  CHECK(Expected(runs, {}, {.ignore = {Pattern("free memory:")}}).coverage.verified);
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
