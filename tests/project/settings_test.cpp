#include "project/settings/settings.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"

using namespace autobuild;

namespace {

Settings parsed(const std::string& text) { return parse_settings(parse_json(text, "a.json"), "a.json"); }

const char* const everything = R"json({
  "configure": "", "build": "make", "run": "./app < in", "pgo_run": "./app", "timeout": "5m", "data": ["./meshes/"],
  "launcher": "mpirun -n 4", "pin": "0-3, 8", "env": {"N": 4}, "budget": 90, "compilers": "gcc-12, clang-19",
  "target": "x86-64-v3", "metric": {"pattern": "FOM = (\\d+)", "better": "Higher"},
  "flags": {"always": ["-g -DX"], "never": ["-flto"], "try": ["-DN=2"]},
  "origin": {"suite": "Ours", "version": "2.1", "family": "stencils", "application": true},
  "verify": {"stdout": false, "files": [], "ignore": ["^Host:"], "tolerance": {"relative": 1e-6}, "command": "./check"}})json";

}  // namespace

TEST_CASE("settings are read, and survive the lock") {
  const Json stored = parsed(everything);
  const Settings settings = parse_settings(stored, "lock");
  CHECK(Json(settings) == stored);
  CHECK(settings.configure == "");
  CHECK(settings.timeout == Seconds(300));
  CHECK(settings.data == Words{"meshes"});
  CHECK(settings.pin == "0-3,8");
  CHECK(settings.origin == Origin{"Ours", "2.1", "stencils", true});
  CHECK(settings.env.at("N") == "4");
  CHECK(settings.compilers == Words{"gcc-12", "clang-19"});
  CHECK(settings.metric.value().higher_is_better);
  CHECK(settings.always_flags == Words{"-g", "-DX"});
  CHECK(settings.verify.files == Words{});
  CHECK(settings.verify.tolerance.absolute == 0);
  CHECK(parsed(R"({"verify": {"tolerance": 0.5}})").verify.tolerance.absolute == 0.5);
}

TEST_CASE("workloads and flags to try are read as people type them, and survive the lock") {
  const Json stored = parsed(R"({"run": ["./a", {"run": "./b", "weight": 3}],
                                 "flags": {"try": [" -D N=4 ", "", "-DN=4", "-mllvm  -x"]}})");
  const Settings settings = parse_settings(stored, "lock");
  CHECK(Json(settings) == stored);
  CHECK(settings.run == "./b");
  REQUIRE(settings.workloads.size() == 2);
  CHECK(settings.workloads[0].weight == 3);
  CHECK(settings.workloads[1].weight == 1);
  CHECK(settings.tried_flags == Words{"-DN=4", "-mllvm -x"});
}

TEST_CASE("a mistake names its key") {
  const std::map<std::string, const char*> mistakes{
      {R"({"verify": {"tolerence": 1}})",
       R"(a.json: "verify": unknown key "tolerence"; did you mean "tolerance"?)"},
      {R"({"origin": {"familly": "x"}})", R"(did you mean "family")"},
      {R"({"RUN": "x"})", R"(did you mean "run")"},
      {R"({"budget": "soon"})", R"("budget" must be a duration)"},
      {R"({"verify": {"tolerance": -1}})", R"("verify.tolerance" must be a number)"},
      {R"({"verify": {"ignore": ["("]}})", "not a regular expression"},
      {R"({"data": ["a/../../b"]})", "inside the project"},
      {R"({"metric": {"pattern": "x", "better": "lower"}})", "parentheses"},
      {R"({"variants": {"a": []}})", "\"variants.a\" is empty"},
      {R"({"run": [{"run": "a", "weight": 0}]})", "a number above zero"},
      {R"({"run": ["a", "a"]})", "not listed yet"},
      {R"({"flags": {"try": ["DN=4"]}})", "must be flags"},
      {"[]", "must be an object"}};
  for (const auto& mistake : mistakes)
    CHECK_THROWS_WITH_AS(parsed(mistake.first), doctest::Contains(mistake.second), UsageError);
}

TEST_CASE("any value at any key is either taken or refused as a mistake") {
  const Json whole = parse_json(everything, "a.json");
  const Json flat = whole.flatten();
  const Json values =
      Json::parse(R"([null, true, -1, 0, 1e300, "", " ", "(", "\u0000", [], [1], [[]], {}, {"x": {}}])");
  CHECK(rc::check([&] {
    Json::json_pointer pointer(
        std::next(flat.begin(), *rc::gen::inRange<long>(0, static_cast<long>(flat.size()))).key());
    if (*rc::gen::arbitrary<bool>()) pointer = pointer.parent_pointer();
    Json document = whole;
    document[pointer] = values[*rc::gen::inRange<size_t>(0, values.size())];
    try {
      const Json stored = parse_settings(document, "a.json");
      RC_ASSERT(Json(parse_settings(stored, "lock")) == stored);
    } catch (const UsageError& error) {
      RC_ASSERT(std::string(error.what()).starts_with("a.json"));
    }
  }));
}
