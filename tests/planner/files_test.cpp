#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "planner/header.hpp"
#include "planner/run/running.hpp"
#include "project/variants/properties.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "tests/planner/simulation.hpp"

using namespace autobuild;
using doctest::Contains;

namespace {

// With names and values that no language takes as they are.
Plan awkward_plan() {
  Plan plan{.settings = parse_settings(parse_json(R"json({"run": "./a {v} {t} {int} {N} {n}",
    "variants": {"v": ["a b", "A-B", "*/ \" ??/ \\ $(x)"], "t": [2]},
    "inputs": {"int": {"min": 1, "max": 100}, "N": {"min": 0.5, "max": 2.5}, "n": ["x", "X", "*/"]}})json",
                                                  "here"),
                                       "here")};
  plan.variants = combinations(plan.settings);
  plan.factors = {1, 1.5, 1};
  plan.probes = {{plan.domain().at(0), {{0, {1, 2}}, {2, {3, 3, true}}}}};
  const Tree inner{
      "int*N", {}, 60.5, {{.variant = 1}, {"N/int", {}, 1e-2, {{.variant = 2}, {.variant = 0}}}}};
  plan.tree = {"n", "X", 0, {{.variant = 2}, inner}};
  return plan;
}

}  // namespace

TEST_CASE("a plan reads back as it was written, beside another machine's") {
  const TemporaryDirectory root;
  Plan plan = awkward_plan();
  write_plan(root.path(), plan);
  plan.processor.accelerators = {"Big GPU"};
  plan.tree = plan.tree.branches[1];
  write_plan(root.path(), plan);
  CHECK(read_plans(root.path()).size() == 2);
  CHECK(Json(find_plan(root.path(), "", plan.processor)) == Json(plan));
  CHECK(find_plan(root.path(), "", {}).tree == awkward_plan().tree);
}

TEST_CASE("a damaged plan is refused, and the damage named") {
  for (const auto& [pointer, value, named] : std::vector<std::tuple<const char*, Json, const char*>>{
           {"/tree/if", "m", "\"tree.if\" must be an input"},
           {"/tree/else/if", "int*n", "\"tree.else.if\" must be a numeric input"},
           {"/tree/then/run/t", 3, "\"tree.then.run\" must be one of"},
           {"/factors", Json::array({1}), "one number for each variant"},
           {"/measurements/0/seconds/7", 1, "the number of a variant"},
           {"/measurements/0/seconds/0", 0, "above zero"}}) {
    Json json = awkward_plan();
    json[Json::json_pointer(pointer)] = value;
    CHECK_THROWS_WITH_AS(parse_plan(json, "here"), Contains(named), UsageError);
  }
}

TEST_CASE("the header chooses as the tree does, within the constraints, in C, C++ and Fortran") {
  Plan plan = awkward_plan();
  Json settings = plan.settings;
  settings["constraints"] = {"v != 'A-B' || (int % 3 == 0 && n != x) || -N < -t",
                             "v != 'A-B' || !(n == '*/' && int / 2 >= 20)"};
  plan.settings = parse_settings(settings, "here");
  const TemporaryDirectory folder;
  std::string c = "#include <stdio.h>\n#include \"plan.h\"\n#include \"plan.h\"\nint main(void) {\n";
  std::string fortran = "#include \"plan.h\"\nprogram main\nuse p\n";
  std::string expected;
  int gave_way = 0;
  for (const Values& input : plan.domain().draw(60, 1)) {
    const std::string category = input.at("n") == "x" ? "P_N_X" : input.at("n") == "X" ? "P_N_X_2" : "P_N";
    c += "printf(\"%d\\n\", p_choose(" + input.at("int") + ", " + input.at("N") + ", " + category + "));\n";
    fortran +=
        "print '(i0)', p_choose(" + input.at("int") + "d0, " + input.at("N") + "d0, " + category + ")\n";
    expected += std::to_string(plan.choose(input)) + "\n";
    gave_way += plan.choose(input) != plan.tree.choose(input) ? 1 : 0;
  }
  CHECK(gave_way > 2);
  write_file(folder.path() / "plan.h", plan_header(plan, "p"));
  write_file(folder.path() / "main.c", c + "printf(\"%g\\n%s\", p_t(1), p_name(2));\nreturn 0;\n}\n");
  write_file(folder.path() / "main.F90", fortran + "print '(i0)', nint(p_t(1))\nend\n");
  for (const std::string build :
       {"gcc -std=c99 -pedantic -Wall -Wextra -Werror main.c", "g++ -x c++ -Wall -Wextra -Werror main.c",
        "gfortran -std=f2008 -Wall -Werror main.F90", "flang-new-19 main.F90"}) {
    CAPTURE(build);
    CHECK(capture({.argv = shell(build + " && ./a.out"), .directory = folder.path()}).text ==
          expected + "2\n" + (build.ends_with(".c") ? describe(plan.variants[2]) : ""));
  }
}

TEST_CASE("properties are read as programs print them") {
  CHECK(rc::check([] {
    const auto mark = *rc::gen::element<std::string>(" ", "=", " = ", ": ", "\t", ",");
    const auto end = *rc::gen::element<std::string>("\n", "\r\n", "\n\n", " \n");
    const auto start = *rc::gen::element<std::string>("", "\xEF\xBB\xBF", "\n");
    const std::string rows = std::to_string(*rc::gen::arbitrary<int>());
    RC_ASSERT(parse_properties(start + "Rows" + mark + rows + end + "kind" + mark + "dense" + end, "it") ==
              (Values{{"rows", rows}, {"kind", "dense"}}));
  }));
  CHECK(parse_properties("n=5 m=6", "it") == parse_properties(R"({"n": 5, "m": 6, "list": []})", "it"));
  CHECK(parse_properties("Row count: 5", "it") == Values{{"row_count", "5"}});
  CHECK_THROWS_WITH_AS(parse_properties("100", "it"), Contains("no name and value"), UsageError);
}

TEST_CASE("an input is read as it is typed, or refused by name") {
  const std::vector<Input> inputs = awkward_plan().settings.declared.inputs;
  CHECK(parse_assignments({"int=1e6", "N=0.75", "n=X"}, inputs, true) ==
        Values{{"int", "1000000"}, {"N", "0.75"}, {"n", "X"}});
  CHECK_THROWS_WITH_AS(parse_assignments({"int=5,000"}, inputs, false), Contains("int must be a number"),
                       UsageError);
  CHECK_THROWS_WITH_AS(parse_assignments({"itn=5"}, inputs, false), Contains("did you mean \"int\""),
                       UsageError);
  CHECK_THROWS_WITH_AS(parse_assignments({"int=5"}, inputs, true), Contains("\"N\" needs a value"),
                       UsageError);
}

TEST_CASE("accelerators are those that the drivers list") {
  const TemporaryDirectory system;
  write_file(system.path() / "proc/driver/nvidia/gpus/0000:01:00.0/information",
             "Model: \t\t Big GPU\nIRQ: 9\n");
  write_file(system.path() / "sys/bus/pci/drivers/amdgpu/0000:02:00.0/product_name", "Another\n");
  write_file(system.path() / "sys/bus/pci/drivers/amdgpu/bind", "");
  CHECK(find_accelerators(system.path()) == Words{"Another", "Big GPU"});
}
