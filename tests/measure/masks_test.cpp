#include <doctest/doctest.h>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "support/error.hpp"
#include "tests/measure/baseline_runs.hpp"

using namespace autobuild;

namespace {

// An application's recorded output, and a pattern for the part of a line that tells of the run and is no
// result.
struct Recording {
  std::string name;
  Pattern about_the_run;

  std::string text(const std::string& run) const {
    return read_file(fs::path(AUTOBUILD_SOURCE_DIR) / "tests/measure/outputs" / name / (run + ".txt"));
  }
};

// Where the digits of the computed figures are.
std::vector<size_t> digits_of_results(const std::string& text, const Pattern& about_the_run) {
  std::vector<size_t> digits;
  for (size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
    const std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    const std::string_view excluded =
        about_the_run.place_of_first_group(line).value_or(line.substr(line.size()));
    for (const char& c : line) {
      if (std::isdigit(static_cast<unsigned char>(c)) != 0 && (&c < excluded.begin() || &c >= excluded.end()))
        digits.push_back(&c - text.data());
    }
  }
  return digits;
}

}  // namespace

TEST_CASE("in real output, another run passes and no changed result does") {
  for (const Recording& each : {Recording{"lulesh", Pattern("^(?:Elapsed|Grind|FOM)(.*)")},
                                {"cloverleaf", Pattern("(?:Wall clock|time per cell|overhead)(.*)")},
                                {"gapbs", Pattern("Time:(.*)")},
                                {"glpk", Pattern("Time used:(.*)")}}) {
    CAPTURE(each.name);
    Expected expected({each.text("first"), each.text("second")},
                      Experiments{each.text("slow"), each.text("fast"), each.text("control")});
    const std::string later = each.text("later");
    REQUIRE(later != each.text("first"));
    REQUIRE(expected.accepts(later));
    const std::vector<size_t> digits = digits_of_results(later, each.about_the_run);
    CHECK(rc::check([&] {
      std::string wrong = later;
      char& digit = wrong[*rc::gen::elementOf(digits)];
      digit = static_cast<char>('0' + (digit - '0' + *rc::gen::inRange(1, 10)) % 10);
      RC_ASSERT(!expected.accepts(wrong));
    }));
  }
}

TEST_CASE("a timing that repeats is still found, and its neighbours are still checked") {
  Expected expected({"step 1 time 0.25 wall 0.4 s\n"},
                    Experiments{"step 1 time 0.25 wall 0.0 s\n", "step 1 time 0.25 wall 24.9 s\n"});
  CHECK(expected.coverage.masked == Words{"stdout: step 1 time 0.25 wall [0.4 s]"});
  CHECK(expected.accepts("step 1 time 0.25 wall   90 ms\n"));
  CHECK_FALSE(expected.accepts("step 1 time 0.26 wall 0.4 s\n"));
}

TEST_CASE("a mask belongs to one place, whatever else has that shape") {
  const auto tables = [](double time, double result) {
    return fmt::format("a {0:8.3f}\nb {0:8.3f}\na {1:8.3f}\n{0}\n{1}\n[{0}, 0.0], [{1}, 0.0]\n", time,
                       result);
  };
  Expected expected({tables(0.5, 0.5)}, Experiments{tables(1e-6, 0.5), tables(61, 0.5)});
  CHECK(expected.accepts(tables(0.1, 0.5)));
  const std::string right = tables(0.1, 0.5);
  for (size_t at = right.find("0.5"); at != std::string::npos; at = right.find("0.5", at + 1))
    CHECK_FALSE(expected.accepts(std::string(right).replace(at, 3, "0.6")));
}

TEST_CASE("no name masks a figure") {
  for (const std::string label : {"time", "Elapsed time", "wall clock", "speed", "cycles"}) {
    const std::string line = label + " = 12.5 s\n";
    CHECK_FALSE(Expected({line}, Experiments{line, line}).accepts(label + " = 12.6 s\n"));
    CHECK_FALSE(Expected({line}).accepts(label + " = 12.6 s\n"));
    CHECK_THROWS_AS(Expected({line, label + " = 13 s\n"}, Experiments{line, line}), Failure);
  }
}

TEST_CASE("a figure drawn from a seed is a result") {
  CHECK(rc::check([] {
    const auto draw = [] {
      return fmt::format("estimate {}\n", *rc::gen::resize(100, rc::gen::inRange(100000, 999999)));
    };
    const std::string first = draw();
    const std::string by_date = draw();
    const std::string control = draw();
    RC_PRE(by_date != control);
    RC_ASSERT(Expected({first}, Experiments{by_date, by_date, control}).coverage.masked.empty());
  }));
}

TEST_CASE("what a time limit changes is a result, even where it is zero") {
  const std::string plain = "errors 0, best 17, took 0.4\n";
  Expected expected({plain}, Experiments{"errors 0, best 17, took 0.0\n", "errors 3, best 25, took 61.0\n"});
  CHECK(expected.coverage.masked == Words{"stdout: errors 0, best 17, took [0.4]"});
}

TEST_CASE("times that are zero, worded another way or out of range are masked") {
  Expected expected({"halo 0.00 sum 5\nTotal: < 1 sec\nrate 12.5 sum 6\n"},
                    Experiments{"halo 0.00 sum 5\nTotal: < 1 sec\nrate -nan sum 6\n",
                                "halo ***** sum 5\nTotal: 00:01:02\nrate 0.2 sum 6\n"});
  CHECK(expected.accepts("halo 0.01 sum 5\nTotal: 00:00:01\nrate inf sum 6\n"));
  CHECK_FALSE(expected.accepts("halo 0.01 sum nan\nTotal: 00:00:01\nrate inf sum 6\n"));
}

TEST_CASE("threads' times need only agree roughly") {
  Expected expected({"busy 0.50 sum 1\n", "busy 0.56 sum 1\n"},
                    Experiments{"busy 0.00 sum 1\n", "busy 40.1 sum 1\n", "busy 52.7 sum 1\n"});
  CHECK(expected.accepts("busy 0.2 sum 1\n"));
}

TEST_CASE("the date, the host and the process are known by their values") {
  const std::string fast = "Sun Mar 13 08:11:14 2011 on firsthost, process 4001, sum 7\n";
  Expected expected({"Tue Dec 29 10:00:00 2026 on node-1.site, process 77, sum 7\n"},
                    Experiments{fast, fast, "Thu Aug 24 15:38:47 2017 on secondhost, process 4007, sum 7\n"});
  CHECK(expected.accepts("Fri Jan  1 00:00:09 2027 on n2, process 12345, sum 7\n"));
  CHECK_FALSE(expected.accepts("Fri Jan  1 00:00:09 2027 on n2, process 12345, sum 8\n"));
}

TEST_CASE("a date is masked whichever of its fields Fortran pads with a space") {
  const std::string fast = "Ran on  3-13-2011 at time  8:11:14: 7 groups\n";
  Expected expected(
      {"Ran on 12-31-2026 at time  8:42:44: 7 groups\n", "Ran on 12-31-2026 at time  8:43: 8: 7 groups\n"},
      Experiments{fast, fast, "Ran on  8-24-2017 at time 15:38:47: 7 groups\n"});
  CHECK(expected.accepts("Ran on  1- 5-2027 at time  0: 0: 9: 7 groups\n"));
  CHECK_FALSE(expected.accepts("Ran on  1- 5-2027 at time  0: 0: 9: 8 groups\n"));
}

TEST_CASE("dates and times are masked, and random results of the same shape are not") {
  const auto is_masked = [](const std::string& plain, const std::string& fast, const std::string& control) {
    const auto line = [](const std::string& token) { return "at " + token + " sum 7\n"; };
    return !Expected({line(plain)}, Experiments{line(fast), line(fast), line(control)})
                .coverage.masked.empty();
  };
  CHECK(is_masked("1: 2: 3", "8:40: 2", "16: 7:35"));
  CHECK(is_masked("1:2:3", "8:40:2", "16:7:35"));
  CHECK(is_masked("10:00:00", "23:11:14", "07:38:47"));  // with summer time, and past midnight
  CHECK(is_masked("10:00:00", "08:11:14", "03:38:59"));  // on a clock of twelve hours, from a thread
  CHECK(is_masked("29/12/26", "13/03/11", "24/08/17"));
  CHECK(is_masked("2026-12-29T10:00:00Z", "2011-04-02T08:11:14Z", "2017-09-13T15:38:47Z"));
  CHECK(is_masked("Tue Dec 29", "Sun Mar 13", "Thu Aug 24"));
  CHECK_FALSE(is_masked("1: 2: 3", "3: 4: 5", "6: 1: 2"));
  CHECK_FALSE(is_masked("1:2:3", "3:4:5", "6:1:2"));
  CHECK_FALSE(is_masked("10:00:00", "12:30:05", "14:02:41"));
  CHECK_FALSE(is_masked("4-19-33", "7-21-40", "2-13-48"));
  CHECK_FALSE(is_masked("1999/07/04", "1987/02/11", "2003/10/30"));
  CHECK_FALSE(is_masked("3m1.5s", "2m7.5s", "9m3.5s"));
  CHECK_FALSE(is_masked("Monday", "Friday", "Tuesday"));
}

TEST_CASE("a duration from threads is masked though the control repeats it only roughly") {
  Expected expected({"took 00:00:02 or 0m2.1s sum 7\n"},
                    Experiments{"took 00:00:00 or 0m0.0s sum 7\n", "took 00:02:03 or 2m3.4s sum 7\n",
                                "took 00:02:11 or 2m11.2s sum 7\n"});
  CHECK(expected.accepts("took 00:00:01 or 0m1.4s sum 7\n"));
  CHECK_FALSE(expected.accepts("took 00:00:01 or 0m1.4s sum 8\n"));
}

TEST_CASE("lines that the clock triggers may come or not, and the others must") {
  Expected expected({"step 1\nstep 40\nstep 99\nsum 5\n"},
                    Experiments{"step 1\nstep 99\nsum 5\n", "step 1\nstep 2\nstep 3\nstep 99\nsum 5\n"});
  CHECK(expected.accepts("step 1\nstep 99\nsum 5\n"));
  CHECK(expected.accepts("step 1\nstep 30\nstep 70\nstep 99\nsum 5\n"));
  CHECK_FALSE(expected.accepts("step 1\nstep 40\nstep 98\nsum 5\n"));
  CHECK_FALSE(expected.accepts("step 1\nstep 99\nsum 5\nsum 6\n"));
  CHECK_FALSE(Expected({"sum 1\r"}, Experiments{"sum 1\r", "sum 1\r"}).accepts("sum 2\r"));
}

TEST_CASE("what a progress report says of its step is still compared") {
  const Experiments reports{
      "done\n", "step 1 error 0.5 at 9.0\nstep 2 error 0.25 at 18.0\nstep 3 error 0.125 at 27.0\ndone\n"};
  Expected expected({"step 2 error 0.25 at 0.1\ndone\n"}, reports);
  CHECK(expected.accepts("step 3 error 0.125 at 0.1\ndone\n"));
  CHECK_FALSE(expected.accepts("step 3 error 0.126 at 0.1\ndone\n"));
  CHECK_FALSE(expected.coverage.verified);
}

TEST_CASE("rows that are sorted by time may come in any order") {
  Expected expected(
      {"0.5 solve\n0.2 halo\n0.1 output\nsum 5\n"},
      Experiments{"0.0 solve\n0.0 output\n0.0 halo\nsum 5\n", "9.0 solve\n8.0 output\n7.0 halo\nsum 5\n"});
  CHECK(expected.accepts("0.3 halo\n0.2 solve\n0.1 output\nsum 5\n"));
  CHECK_FALSE(expected.accepts("0.3 halo\n0.2 solve\n0.1 output\nsum 6\n"));
}

TEST_CASE("the compiler's name, version and flags are masked, and a result beside them is not") {
  Expected expected({"g++ (Debian 12.2.0-14) 12.2.0 -Wall -O3: sum 12\n"}, {}, {},
                    {.banners = {"g++ (Debian 12.2.0-14) 12.2.0"}, .levels = {"-O3"}});
  CHECK(expected.accepts("Debian clang version 19.1.7 (3) -O2 -march=znver4: sum 12\n"));
  CHECK_FALSE(expected.accepts("Debian clang version 19.1.7 (3) -O2: sum 19\n"));
}

TEST_CASE("a baseline that disagrees with itself is told of every place, with settings that work") {
  const Words runs{"  (free memory: 172 MB)\nsum 1.00000001\nin /tmp/a8F3k now\n",
                   "  (free memory: 295 MB)\nsum 1.00000003\nin /tmp/Zq01x now\n"};
  for (const char* part : {"line 1", "line 2", "line 3", R"("relative":1e-06)",
                           R"("ignore":["^ *[(]free memory:.*MB[)]","^ *in /tmp/.*now"])"})
    CHECK_THROWS_WITH_AS(Expected(runs, {}), doctest::Contains(part), Failure);
  CHECK_THROWS_WITH_AS(Expected({"1\n", "2\n"}), doctest::Contains(R"({"stdout":false})"), Failure);
  CHECK_THROWS_WITH_AS(Expected({"time 1.00000001\n", "time 1.00000003\n"}),
                       doctest::Contains("--tolerance 1e-06"), Failure);
}
