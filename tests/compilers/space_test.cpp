#include "compilers/space.hpp"

#include <doctest/doctest.h>

#include "compilers/target.hpp"
#include "support/error.hpp"

using namespace autobuild;

namespace {

Toolchain toolchain(Family family, int major) {
  return {family, major, std::to_string(major) + ".1.0", {{Tool::c, "cc"}, {Tool::fortran, "fc"}}, ""};
}

Abilities able_gcc() {
  Abilities abilities{toolchain(Family::gcc, 12), {"-march=znver3"}, {Language::c}, {}};
  for (const OptionRow& row : option_table()) {
    if (!row.gcc.flags.empty()) abilities.accepted.insert({&row, Language::c});
  }
  return abilities;
}

}  // namespace

TEST_CASE("the space follows the table, the processor and the user") {
  // Two levels, and on or off for unrolling, LTO and PGO, for each choice of target and width.
  CHECK(enumerate_configurations(able_gcc(), {}).size() == 16 * 2);
  CHECK(enumerate_configurations(able_gcc(), {.isa = {"avx"}}).size() == 16 * 3);
  CHECK(enumerate_configurations(able_gcc(), {.isa = {"avx", "avx512f"}}).size() == 16 * 5);
  CHECK(enumerate_configurations(able_gcc(), {.fixed_target = true, .never = {"-flto", "-O2"}}).size() == 4);
}

TEST_CASE("an option for the whole program needs every language") {
  Abilities abilities = able_gcc();
  abilities.languages.insert(Language::fortran);
  for (const Configuration& each : enumerate_configurations(abilities, {}))
    CHECK_FALSE((each.has("lto") || each.has("pgo")));
}

TEST_CASE("only a new target calls for contraction off, and only once") {
  CHECK_FALSE(without_contraction({"gcc-12", {{"level", "O3"}}}, able_gcc()));
  const auto repaired = without_contraction({"gcc-12", {{"level", "O3"}, {"target", "host"}}}, able_gcc());
  CHECK(join(able_gcc().spell(repaired.value()).compile.at(Language::cxx)) ==
        "-O3 -march=znver3 -ffp-contract=off");
  CHECK_FALSE(without_contraction(*repaired, able_gcc()));
}

TEST_CASE("a compiler that does not know the processor gets its nearest, with the differences spelled out") {
  const Words gcc = resolve_native_target(toolchain(Family::gcc, 12), [](const Words& argv) {
    const std::string common = "  -march= \tznver3\n  -mtune= \tznver3\n  -mavx2 \t[enabled]\n";
    return common + (argv.back() == "-march=native"
                         ? "  -mavx512f [enabled]\n  -msha [disabled]\n  -mshstk [enabled]\n"
                         : "  -msha [enabled]\n");
  });
  CHECK(gcc == Words{"-march=znver3", "-mavx512f", "-mno-sha"});
  CHECK(join(target_for_flang(gcc)) ==
        "-march=znver3 -Xflang -target-feature -Xflang +avx512f -Xflang -target-feature -Xflang -sha");

  const Words clang = resolve_native_target(toolchain(Family::clang, 14), [](const Words& argv) {
    return std::string(R"("target-cpu"="x86-64" "target-features"="+sse2)") +
           (argv.back() == "-march=native" ? ",+avx2,-xop\"" : "\"");
  });
  CHECK(clang == Words{"-march=x86-64", "-mavx2"});
  CHECK(resolve_native_target(toolchain(Family::gcc, 12), [](const Words&) { return ""; }).empty());
}

TEST_CASE("toolchains answer to the names that users know") {
  const std::vector installed{toolchain(Family::gcc, 12), toolchain(Family::clang, 19),
                              toolchain(Family::clang, 14)};
  const auto chosen = [&](const std::string& name) {
    return choose_toolchains(installed, {name}).at(0).name();
  };
  CHECK(chosen("Clang") == "clang-19");
  CHECK(chosen("clang-14") == "clang-14");
  CHECK(chosen("gfortran-12.1") == "gcc-12");
  CHECK_THROWS_WITH_AS(chosen("gcc-1"), doctest::Contains("gcc-12, clang-19"), UsageError);
}
