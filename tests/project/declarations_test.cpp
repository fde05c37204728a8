#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "project/variants/resolution.hpp"
#include "support/error.hpp"
#include "support/process/process.hpp"

using namespace autobuild;
using doctest::Contains;

namespace {

Settings declared(const std::string& text) { return parse_settings(parse_json(text, "here"), "here"); }

Words values_of_range(const std::string& range) {
  return declared(R"({"run": "./app {v}", "variants": {"v": )" + range + "}}").declared.variants[0].values;
}

bool holds(const std::string& text, const Values& values) {
  return Constraint(text, {"a", "b", "c"}, {"fast"}, "here").holds(values, 4);
}

}  // namespace

TEST_CASE("a value stays one word, whatever quotes stand around its placeholder") {
  CHECK(rc::check([] {
    const auto value =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("av '\"\\$`;*~#()!{}")));
    const auto shape = *rc::gen::element<std::string>(
        "printf %s [{v}]", "printf %s \"[{v}]\"", "printf %s '[{v}]'",
        "printf %s \"$(printf %s '[' {v} \"]\")\"", ": \"'\" \\\"; printf %s '['{v}\\]",
        "x=`printf %s '['{v}]`; printf %s \"$x\"");
    const std::string command = "set -f; " + fill_placeholders(shape, {{"v", value}}, Syntax::shell);
    RC_ASSERT(capture({.argv = shell(command)}).text == "[" + value + "]");
  }));
}

TEST_CASE("only what is declared is a placeholder") {
  const Settings settings =
      declared(R"({"run": "./app {n} ${n} | awk '{print}' {a,b}", "inputs": {"n": ["{n}"]}})");
  CHECK(resolve(settings, {}).run == "./app '{n}' ${n} | awk '{print}' {a,b}");
  CHECK(resolve(declared(R"({"run": "./app {n}"})"), {}).run == "./app {n}");
}

TEST_CASE("a range becomes values") {
  CHECK(values_of_range(R"({"min": 8, "max": 100, "scale": "Log"})") == split("8 16 32 64 100"));
  CHECK(values_of_range(R"({"min": 1, "max": 4, "default": 3})") == split("3 1 2 4"));
  CHECK(values_of_range(R"({"min": 0, "max": 1, "step": 0.25})") == split("0 0.25 0.5 0.75 1"));
  CHECK(values_of_range(R"({"min": 0.1, "max": 0.3, "step": 0.1})") == split("0.1 0.2 0.3"));
  CHECK(values_of_range(R"({"min": 10, "max": 35, "step": 10})") == split("10 20 30"));
  CHECK(values_of_range(R"({"min": "1e3", "max": 1e6, "scale": "log", "step": 100})") ==
        split("1000 100000"));
  CHECK(values_of_range(R"({"min": 5, "max": 5})") == Words{"5"});
}

TEST_CASE("a mistake in the declarations is named") {
  for (const auto& [text, named] : std::vector<std::pair<const char*, const char*>>{
           {R"({"run": "./a {methd}", "variants": {"method": [1]}})",
            "{methd}, which is no variant or input; did you mean {method}"},
           {R"({"run": "./a {n}", "inputs": {"n": {"min": 9, "max": 2}}})", "\"inputs.n\" is an empty range"},
           {R"({"run": "./a {n}", "inputs": {"n": {"min": 0, "max": 2, "scale": "log"}}})",
            "\"inputs.n.min\" must be above zero"},
           {R"({"run": "./a", "variants": {"v": [1, 2]}})", "the variant \"v\" changes nothing"},
           {R"({"run": "./a {v}", "variants": {"v": [1, 1]}})", "differ from each other"},
           {R"({"run": "./a {v}", "variants": {"v": [1]}, "inputs": {"v": [1]}})", "\"v\" is declared twice"},
           {R"({"run": "./a", "build": "make N={n}", "inputs": {"n": [1]}})",
            "one build must serve all inputs"},
           {R"({"run": "./a {v}", "variants": {"v": [1]}, "constraints": ["w < 2"]})",
            "names \"w\", which is no variant"},
           {R"({"run": "./a {v}", "variants": {"v": [1]}, "constraints": ["v <"]})",
            "needs a name or a number at its end"},
           {R"({"run": "./a {v}", "variants": {"v": {"min": 1, "max": 1e9, "step": 1}}})",
            "limit of 200 values"},
           {R"({"run": "./a {t}", "platforms": {"a": {}, "b": {"variants": {"t": [1]}}}})",
            "on the platform a, has the placeholder {t}"}}) {
    CHECK_THROWS_WITH_AS(declared(text), Contains(named), UsageError);
  }
}

TEST_CASE("constraints reckon as C does") {
  CHECK(rc::check([] {
    const int a = *rc::gen::inRange(-4, 9);
    const int b = *rc::gen::inRange(1, 9);
    const int c = *rc::gen::inRange(0, 4);
    const Values values{{"a", std::to_string(a)}, {"b", std::to_string(b)}, {"c", std::to_string(c)}};
    RC_ASSERT(holds("a*b<=cores", values) == (a * b <= 4));
    RC_ASSERT(holds("a - b - c > -2 || !c && a % b == 0", values) ==
              (a - b - c > -2 || (c == 0 && a % b == 0)));
    RC_ASSERT(holds("{a} + b * (c + 1) >= 1e1 AND not (a = c)", values) == (a + b * (c + 1) >= 10 && a != c));
  }));
  CHECK(holds("a == fast && b != 'fast'", {{"a", "fast"}, {"b", "1"}}));
  CHECK(holds("a > 9", {{"b", "1"}}));
  CHECK_THROWS_WITH_AS(holds("2 < a <= 9", {}), Contains("needs && between"), UsageError);
  CHECK_THROWS_WITH_AS(holds("a > 9", {{"a", "fast"}}), Contains("no number"), UsageError);
}

TEST_CASE("a platform has the variants that its commands name, within the constraints") {
  Settings settings = declared(R"({
    "run": "./{platform}", "variants": {"threads": [8, 1, 2]}, "constraints": ["threads < 4"],
    "platforms": {"serial": {}, "omp": {"env": {"T": "{threads}"}}, "java": {"run": "/opt/bin/java -cp . Main"}}})");
  Words all;
  for (const Values& values : combinations(settings)) all.push_back(describe(values));
  CHECK(all == Words{"platform=serial", "platform=omp threads=1", "platform=omp threads=2", "platform=java"});
  CHECK(resolve(settings, {{"platform", "omp"}}).env.at("T") == "1");
  CHECK(resolve(settings, {{"platform", "java"}, {jvm_options, "-Xa"}}).run ==
        "/opt/bin/java -Xa -cp . Main");
  CHECK(Json(parse_settings(settings, "again")) == Json(settings));
  settings.declared.platforms[0].missing = "gone";
  CHECK(resolve(settings, {}).run == "./omp");
}

TEST_CASE("shares add up to one") {
  CHECK(shares_text({1, 1, 1}) == "0.333,0.334,0.333");
  CHECK(resolve(declared(R"({"run": "./a {x} {s}", "variants": {"s": {"shares": ["x", "y"]}}})"),
                {{"s", "0.2,0.8"}})
            .run == "./a 0.2 0.2,0.8");
}
