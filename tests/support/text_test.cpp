#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/json.hpp"
#include "support/process/process.hpp"
#include "support/text/sizes.hpp"
#include "support/text/spelling.hpp"

using namespace autobuild;
using doctest::Contains;

TEST_CASE("durations are read as people type them") {
  for (const char* text : {"90", "90s", "90 S", " 1.5m ", "1m30s", "1 min 30 sec", "90000ms", "0.025h"}) {
    CAPTURE(text);
    CHECK(parse_duration(text).value().count() == doctest::Approx(90));
  }
  for (const char* text : {"", "0", "-5s", "soon", "5x", "1m30", "inf", "nan", "1e99", "1,5m", "s"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_duration(text));
  }
}

TEST_CASE("a suggested duration reads back as no less") {
  CHECK(rc::check([] {
    const Seconds duration(*rc::gen::inRange(1, 10000000) / 100.0);
    const Seconds read = parse_duration(format_duration(duration)).value();
    RC_ASSERT(read >= duration);
    RC_ASSERT(read < duration + Seconds(61));
  }));
}

TEST_CASE("a quoted word reaches a shell's command unchanged") {
  CHECK(rc::check([] {
    const auto word =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab '\"\\$`;*~#\n(!{")));
    RC_ASSERT(capture({.argv = shell("printf '[%s]' " + shell_quote(word))}).text == "[" + word + "]");
  }));
}

TEST_CASE("text for a terminal has no control characters and no half character") {
  CHECK(printable("a\033[2Jb\n") == "a?[2Jb ");
  CHECK(printable("aé", 2) == "a...");
}

TEST_CASE("the nearest word") {
  CHECK(nearest_word("Compiler", {"configure", "compilers", "run"}) == "compilers");
  CHECK(nearest_word("tol", {"files", "tolerance", "ignore"}) == "tolerance");
}

TEST_CASE("JSON's limits name the file and the limit") {
  CHECK(parse_json("\xEF\xBB\xBF// note\r\n{\"a\": 1 /* more */}\r\n\r\n", "f")["a"] == 1);
  CHECK(parse_json(std::string(64, '[') + std::string(64, ']'), "f").is_array());
  CHECK_THROWS_WITH_AS(parse_json(std::string(1000000, '['), "f"),
                       "f: nested deeper than the limit of 64 levels", UsageError);
  CHECK_THROWS_WITH_AS(parse_json("{\"a\": 1,\n}", "f"), Contains("line 2"), UsageError);
  CHECK_THROWS_WITH_AS(parse_json(R"({"a": 1, "a": 2})", "f"), Contains("twice"), UsageError);
  const TemporaryDirectory folder;
  write_file(folder.path() / "big.json", std::string((4 << 20) + 1, ' '));
  CHECK_THROWS_WITH_AS(read_json(folder.path() / "big.json"), Contains("4 MiB"), UsageError);
}

TEST_CASE("sizes are read as people type them") {
  for (const char* text : {"32KiB", "32 kb", "32K", "32768", "32768B", "0.03125 MiB"})
    CHECK(parse_size(text, "") == 32768);
  for (const char* text : {"", "KiB", "32KiBs", "-1M", "nan", "32ib", "1e30"})
    CHECK_THROWS(parse_size(text, ""));
  CHECK(format_size(1536) == "1.5 KiB");
}
