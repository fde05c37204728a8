#include "compilers/options/toolchain_space.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "compilers/toolchains/target.hpp"
#include "support/error.hpp"

using namespace autobuild;

namespace {

Toolchain toolchain(Family family, int major) {
  return {family, major, std::to_string(major) + ".1.0", {{Tool::c, "cc"}, {Tool::fortran, "fc"}}, ""};
}

SupportedFlags able(Family family, Language language = Language::c) {
  SupportedFlags supported{
      toolchain(family, family == Family::gcc ? 12 : 19), {"-march=znver3"}, {language}, {}};
  supported.toolchain.profdata = "llvm-profdata";
  return supported;
}

Configuration gcc_with(const Options& options) { return {"gcc-12", options, {}}; }

OptionConditions every_fact() {
  OptionConditions conditions;
  for (const OptionRow& row : option_table()) {
    for (const std::string& need : split(row.needs, " |")) {
      if (need.starts_with('+')) conditions.insert(need.substr(1));
    }
  }
  conditions.erase("shared-library");
  return conditions;
}

}  // namespace

TEST_CASE("the outlines follow the table, the processor and the user") {
  const auto count = [](const SpaceLimits& limits) {
    return ToolchainSpace(able(Family::gcc), limits).outlines().size();
  };
  // Two levels, and on or off for unrolling, LTO and PGO, for each choice of target and width.
  CHECK(count({}) == 16 * 2);
  CHECK(count({.conditions = {"avx"}}) == 16 * 3);
  CHECK(count({.conditions = {"avx", "avx512f"}}) == 16 * 5);
  CHECK(count({.fixed_target = true, .never = {"-flto", "-O2"}}) == 4);
}

TEST_CASE("there are ten standard recipes") {
  const auto count = [](Family family) {
    return std::ranges::count_if(ToolchainSpace(able(family), {.conditions = every_fact()}).outlines(),
                                 is_standard_recipe);
  };
  CHECK(count(Family::gcc) == 6);
  CHECK(count(Family::clang) == 4);
}

TEST_CASE("the table names each value once, and needs only options that it has") {
  std::set<std::string> names;
  for (const OptionRow& row : option_table()) {
    CHECK(find_row(row.option, row.value) == &row);
    names.insert({row.option, row.option + "=" + row.value});
  }
  for (const OptionRow& row : option_table()) {
    for (const std::string& need : split(row.needs, " |!"))
      CHECK_MESSAGE((need.starts_with('+') || names.contains(need)), need);
  }
}

TEST_CASE("every row declares what it can change") {
  const Words liberties = split(
      "fast-math fast_math associat reciprocal signed-zeros finite approx veclib limited-range =fast blas "
      "blis mkl "
      "relaxed prec-div errno trapping -ftz -fno-plt interposition malloc huge-heap emit-relocs");
  for (const OptionRow& row : option_table()) {
    CAPTURE(row.option);
    CHECK_FALSE(row.effects.empty());
    if (row.effects != Effects{Effect::speed}) continue;
    std::string flags = row.flags.foreign;
    for (const Family family : all_families)
      flags += row.flags.of(family, Language::c) + row.flags.of(family, Language::fortran);
    for (const std::string& liberty : liberties) CHECK_MESSAGE(!contains(flags, liberty), liberty);
  }
}

TEST_CASE("a row that the program could notice is offered only if it is named") {
  const auto offered = [](const SpaceLimits& limits) {
    std::set<std::string> names;
    for (const ToolchainSpace space(able(Family::clang), limits); const OptionRow& row : space.rows()) {
      if (row.effects != Effects{Effect::speed} && row.option != "lto")
        names.insert(describe(Choice{row.option, row.value, ""}));
    }
    return join(names);
  };
  CHECK(offered({.conditions = every_fact()}) == "");
  CHECK(offered({.conditions = every_fact(), .harmless = {Effect::speed, Effect::rounding}}) ==
        "contract=fast");
  CHECK(offered({.conditions = every_fact(), .harmless = {Effect::speed, Effect::error_number}}) ==
        "errno=off");
  CHECK(offered({.conditions = every_fact(), .allowed = {"-ffast-math", "-lmimalloc", "static"}}) ==
        "fast-math heap=mimalloc static");
  CHECK(offered({.conditions = every_fact(), .allowed = {"-fno-signed-zeros"}}) == "signed-zeros=off");
  CHECK(offered({.conditions = every_fact(), .allowed = {"finite"}, .never = {"-ffast-math"}}) == "");
}

TEST_CASE("each file gets the baseline's semantics, after the level and before any other option") {
  SupportedFlags supported = able(Family::gcc);
  supported.semantics = {.compile = {{Language::c, {"-ffp-contract=off"}}},
                         .files = {{"a.c", {"-ffp-contract=fast"}}}};
  const Flags flags = supported.spell(gcc_with({{"level", "O3"}, {"target", "host"}}));
  CHECK(join(flags.compile.at(Language::c)) == "-O3 -ffp-contract=off -march=znver3");
  CHECK(join(flags.files.at("a.c")) == "-O3 -ffp-contract=fast -march=znver3");
}

TEST_CASE("the flags that take instructions out of a target follow it, and are not given without one") {
  SupportedFlags supported = able(Family::gcc);
  supported.target = {"-march=znver3", "-mavx512f"};
  supported.semantics = {.compile = {{Language::c, {"-ffp-contract=off", "-mno-avx512f"}}}};
  CHECK(join(supported.spell(gcc_with({{"level", "O3"}, {"target", "host"}})).compile.at(Language::c)) ==
        "-O3 -ffp-contract=off -march=znver3 -mavx512f -mno-avx512f");
  CHECK(join(supported.spell(gcc_with({{"level", "O3"}})).compile.at(Language::c)) ==
        "-O3 -ffp-contract=off");
}

TEST_CASE("any run of changes leaves a configuration that the space admits") {
  const ToolchainSpace space(able(Family::clang), {.conditions = every_fact(),
                                                   .fixed_target = true,
                                                   .allowed = {"heap", "static", "fast-math"},
                                                   .tried = {"-DN=1", "-DN=2"}});
  CHECK(rc::check([&] {
    Configuration configuration = space.outlines().front();
    for (const size_t draw : *rc::gen::arbitrary<std::vector<size_t>>()) {
      const OptionRow& row = space.rows()[draw % space.rows().size()];
      configuration = space.apply(
          configuration,
          {row.option, draw % 5 == 0 ? std::string(left_out) : row.value, draw % 3 == 0 ? "a.c" : ""});
    }
    RC_ASSERT(space.settle(configuration) == configuration);
    RC_ASSERT(configuration.has("level") && configuration.has("target"));
    RC_ASSERT(!configuration.has("tile") || configuration.has("polly"));
    RC_ASSERT(!configuration.has("lto") || configuration.files.empty());
    RC_ASSERT(!configuration.has("static") || !configuration.has("heap", "mimalloc"));
    RC_ASSERT(is_among(outline_of(configuration), space.outlines()));
  }));
}

TEST_CASE("a new choice pushes out the one that it conflicts with") {
  const ToolchainSpace space(able(Family::gcc), {.conditions = every_fact(), .allowed = {"heap", "static"}});
  CHECK(space.apply(gcc_with({{"level", "O3"}, {"static", "on"}}), {"heap", "mimalloc", ""}) ==
        gcc_with({{"level", "O3"}, {"heap", "mimalloc"}}));
  CHECK(space.apply(gcc_with({{"level", "O3"}, {"heap", "mimalloc"}}), {"static", "on", ""}) ==
        gcc_with({{"level", "O3"}, {"static", "on"}}));
}

TEST_CASE("removing a choice also removes those that need it, in the project and in one file") {
  const ToolchainSpace clang(able(Family::clang), {.conditions = every_fact()});
  const Options tiled{{"polly", "on"}, {"tile", "64"}, {"layout", "paths"}};
  Configuration project{"clang-19", tiled, {}};
  project.options["level"] = "O3";
  CHECK(describe(clang.without(project, {"polly", "on", ""})) == "clang-19 O3 layout=paths");
  const Configuration in_file{"clang-19", {{"level", "O3"}}, {{"a.c", tiled}}};
  CHECK(describe(clang.without(in_file, {"polly", "on", "a.c"})) == "clang-19 O3 layout=paths@a.c");

  Configuration mixed{"gcc-12", {{"level", "O3"}}, {{"a.c", tiled}}};
  mixed.files["a.c"].insert({{compiler_option, "clang-19"}, {"level", "O2"}});
  const ToolchainSpace gcc(able(Family::gcc), {.conditions = every_fact()});
  CHECK(gcc.settle(mixed) == mixed);
  CHECK(describe(gcc.without(mixed, {"polly", "on", "a.c"})) ==
        "gcc-12 O3 compiler=clang-19@a.c layout=paths@a.c O2@a.c");
}

TEST_CASE("an option for the whole program needs every language") {
  SupportedFlags supported = able(Family::clang);
  supported.languages.insert(Language::fortran);
  supported.rejected.insert({{"pgo", "on", ""}, Language::fortran});
  for (const Configuration& each : ToolchainSpace(supported, {}).outlines()) CHECK_FALSE(each.has("pgo"));
}

TEST_CASE("only a new target calls for contraction off, and only once") {
  const ToolchainSpace space(able(Family::gcc), {.conditions = {"tolerance"}});
  CHECK_FALSE(space.without_contraction(gcc_with({{"level", "O3"}})));
  const auto repaired = space.without_contraction(gcc_with({{"level", "O3"}, {"target", "host"}}));
  CHECK(join(able(Family::gcc).spell(repaired.value()).compile.at(Language::c)) ==
        "-O3 -march=znver3 -ffp-contract=off");
  CHECK_FALSE(space.without_contraction(*repaired));
}

TEST_CASE("with LTO, the linker is told of LLVM's options") {
  Configuration configuration{
      "clang-19", {{"level", "O3"}, {"lto", "on"}, {"polly", "on"}, {"inline", "more"}}, {}};
  CHECK(join(able(Family::clang).spell(configuration).link) ==
        "-fuse-ld=lld -Wl,-mllvm,-inline-threshold=750");
  configuration.options["lto"] = "thin";
  CHECK(is_among("-Wl,-mllvm,-polly", able(Family::clang).spell(configuration).link));
  configuration.options["tile"] = "long";
  CHECK(contains(join(able(Family::clang).spell(configuration).link),
                 "-Xlinker --mllvm=-polly-tile-sizes=16,256,16"));
}

TEST_CASE("each vendor's compiler gets its own spelling, with exact arithmetic") {
  const auto spelled = [](Family family, Language language) {
    return join(able(family, language)
                    .spell({"", {{"level", "O3"}, {"prefetch", "on"}, {"interleave", "2"}}, {}})
                    .compile.at(language));
  };
  CHECK(spelled(Family::intel, Language::c) ==
        "-O3 -fp-model=precise -mllvm -force-vector-interleave=2 -qopt-prefetch=3");
  CHECK(spelled(Family::intel, Language::fortran) == "-O3 -fp-model=precise -qopt-prefetch=3");
  CHECK(spelled(Family::nvhpc, Language::fortran) == "-O3 -Kieee -Mprefetch");
  CHECK(spelled(Family::aocc, Language::c) ==
        "-O3 -mllvm -force-vector-interleave=2 -mllvm -enable-X86-prefetching");
}

TEST_CASE("an Arm processor is named, with what it lacks") {
  const auto resolved = [](Family family, const std::string& answer) {
    return resolve_native_target(toolchain(family, 12), true, [&](const Words&) { return answer; });
  };
  CHECK(resolved(Family::gcc, "OPTIONS='-mcpu=native'\n cc1 -quiet \"-mcpu=neoverse-v1+sm4+nossbs\"") ==
        Words{"-mcpu=neoverse-v1+sm4+nossbs"});
  CHECK(resolved(Family::clang, R"("-target-cpu" "neoverse-v2" "-target-feature" "-sve")") ==
        Words{"-mcpu=neoverse-v2+nosve"});
}

TEST_CASE("Intel's compiler is asked without IR") {
  const Words flags = resolve_native_target(toolchain(Family::intel, 2025), false, [](const Words& argv) {
    if (is_among("-###", argv)) return std::string(R"("-cc1" "-target-cpu" "znver3" "-O2")");
    return std::string("#define __AVX2__ 1\n#define __GNUC__ 4\n") +
           (is_among("-march=native", argv) ? "" : "#define __SSE4_2__ 1\n");
  });
  CHECK(flags == Words{"-march=znver3", "-mno-sse4.2"});
}

TEST_CASE("a compiler that does not know the processor gets its nearest, with the differences spelled out") {
  const Words gcc = resolve_native_target(toolchain(Family::gcc, 12), false, [](const Words& argv) {
    const std::string common = "  -march= \tznver3\n  -mtune= \tznver3\n  -mavx2 \t[enabled]\n";
    return common + (argv.back() == "-march=native"
                         ? "  -mavx512f [enabled]\n  -msha [disabled]\n  -mshstk [enabled]\n"
                         : "  -msha [enabled]\n");
  });
  CHECK(gcc == Words{"-march=znver3", "-mavx512f", "-mno-sha"});
  CHECK(join(target_for_fortran(Family::clang, gcc)) ==
        "-march=znver3 -Xflang -target-feature -Xflang +avx512f -Xflang -target-feature -Xflang -sha");

  const Words clang = resolve_native_target(toolchain(Family::clang, 14), false, [](const Words& argv) {
    return std::string(R"("target-cpu"="x86-64" "target-features"="+sse2)") +
           (argv.back() == "-march=native" ? ",+avx2,-xop\"" : "\"");
  });
  CHECK(clang == Words{"-march=x86-64", "-mavx2"});
  CHECK(resolve_native_target(toolchain(Family::gcc, 12), false, [](const Words&) { return ""; }).empty());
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
