#include "compilers/option_table.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace autobuild {
namespace {

using Rows = std::vector<OptionRow>;

// Most options do nothing for most programs, and of the rest more harm than help.
constexpr Odds slight{-0.003, 0.015};
constexpr Odds fair{-0.006, 0.035};
constexpr Odds bold{-0.025, 0.07};
constexpr Odds likely{0.02, 0.06};

// The table is laid out by hand, one row to a value.
// clang-format off

// For these the mean comes from the network. The spread says how unlike two configurations are that differ here.
Rows outline() {
  // The wrapper adds the profile's path. These flags let a profile survive a move and an edit:
  // by default both compilers identify a static function by its file's full path.
  const std::string gcc_profile = std::string(gcc_numbered_functions) + " -Wno-coverage-mismatch -Wno-missing-profile";
  const std::string llvm_profile = "-mllvm -static-func-full-module-prefix=false";
  const std::string clang_profile = llvm_profile + " -Wno-backend-plugin";
  // Intel's and NVIDIA's compilers reorder arithmetic unless they are told not to.
  const auto level = [](const std::string& name) {
    const std::string flag = "-" + name;
    return OptionRow{"level", name, {.all = flag, .icx = flag + " -fp-model=precise", .ifx = flag + " -fp-model=precise", .nvhpc = flag + " -Kieee"}, {0, 0.04}, "", "", "", Use::required};
  };
  const auto width = [](const std::string& bits, const std::string& needs) {
    const std::string flag = "-mprefer-vector-width=" + bits;
    return OptionRow{"vector-width", bits, {.all = flag, .ifx = flag, .nvhpc = "-Mvect=simd:" + bits}, {0, 0.07}, "target " + needs, "", "vectors", Use::outline};
  };
  return {
      level("O2"),
      level("O3"),
      {"target", "host", {.all = "{target}", .ifx = "{target}", .nvhpc = "{target}"}, {0, 0.12}, "", "-march=* -mtune=* -mcpu=*", "vectors", Use::outline, Reach::project},
      width("128", "+avx"),
      // Without AVX-512, 256 bits is what the compilers choose anyway.
      width("256", "+avx512f"),
      width("512", "+avx512f"),
      // Clang unrolls from -O2, so its other choice is not to.
      {"unroll", "on", {.gcc = "-funroll-loops", .ifx = "-unroll", .nvhpc = "-Munroll"}, {0, 0.05}, "", "", "unrolling", Use::outline},
      {"unroll", "off", {.clang = "-fno-unroll-loops"}, {0, 0.05}, "", "", "unrolling", Use::outline},
      {"lto", "on", {.gcc = "-flto=auto", .llvm = "-flto", .ifx = "-flto"}, {0, 0.06}, "", "-fuse-ld=*", "inlining", Use::outline, Reach::program, 10},
      {"lto", "thin", {.clang = "-flto=thin"}, fair, "+several-files", "-fuse-ld=*", "inlining", Use::refinement, Reach::program},
      {"polly", "on", {.llvm = "-mllvm -polly"}, {0, 0.15}, "", "", "loop-nests", Use::outline},
      // Before inlining and the other passes, Polly sees other loops. Flang's it often sees only there.
      {"polly", "early", {.llvm = "-mllvm -polly -mllvm -polly-position=early"}, {0, 0.15}, "+nests", "", "loop-nests"},
      {"pgo", "on", {.gcc = gcc_profile, .clang = clang_profile, .flang = llvm_profile}, {0, 0.1}, "", "", "branches", Use::outline, Reach::program, 11},
      {"pgo", "context", {.clang = clang_profile}, {0.005, 0.03}, "+calls", "", "branches", Use::refinement, Reach::program},
      // A new target lets the compiler fuse a multiplication and an addition.
      {"contract", "off", {.all = "-ffp-contract=off", .ifx = "-no-fma", .nvhpc = "-Mnofma"}, {}, "target", "-ffp-contract=*", "", Use::repair, Reach::project},
  };
}

Rows inlining() {
  return {
      {"inline", "less", {.gcc = "-fno-inline-functions", .llvm = "-mllvm -inline-threshold=50", .ifx = "-inline-level=1", .nvhpc = "-Mnoautoinline"}, fair, "+calls"},
      {"inline", "more", {.gcc = "-finline-limit=600", .llvm = "-mllvm -inline-threshold=750", .ifx = "-inline-factor=300", .nvhpc = "-Mautoinline"}, {0.005, 0.04}, "+calls"},
      {"inline", "most", {.gcc = "-finline-limit=4000 --param=inline-unit-growth=400 --param=large-function-growth=1000", .llvm = "-mllvm -inline-threshold=3000"}, {0, 0.05}, "+calls"},
      {"alias", "whole", {.gcc = "-fipa-pta"}, fair},
  };
}

Rows unrolling() {
  return {
      {"unroll-times", "2", {.gcc = "--param=max-unroll-times=2"}, fair, "unroll=on|pgo"},
      {"unroll-times", "16", {.gcc = "--param=max-unroll-times=16 --param=max-unrolled-insns=800"}, fair, "unroll=on|pgo"},
      {"unroll-count", "2", {.llvm = "-mllvm -unroll-count=2"}, fair, "!unroll=off"},
      {"unroll-count", "4", {.llvm = "-mllvm -unroll-count=4"}, fair, "!unroll=off"},
      {"peel", "less", {.gcc = "--param=max-completely-peel-times=2", .llvm = "-mllvm -unroll-threshold=40"}, bold, "!unroll=off"},
      {"peel", "more", {.gcc = "--param=max-completely-peeled-insns=1600 --param=max-completely-peel-times=64", .llvm = "-mllvm -unroll-threshold=1600"}, fair, "!unroll=off"},
      {"flatten", "on", {.llvm = "-mllvm -enable-loop-flatten"}, slight, "+nests"},
      {"jam", "on", {.gcc = "-floop-unroll-and-jam --param=unroll-jam-min-percent=0", .llvm = "-mllvm -enable-unroll-and-jam -mllvm -allow-unroll-and-jam"}, fair, "+nests"},
      {"jam", "off", {.gcc = "-fno-loop-unroll-and-jam"}, fair, "+nests level=O3"},
  };
}

Rows vectors() {
  return {
      {"vectorise", "off", {.gcc = "-fno-tree-loop-vectorize", .clang = "-fno-vectorize", .ifx = "-no-vec", .nvhpc = "-Mnovect"}, {-0.05, 0.08}},
      {"slp", "off", {.gcc = "-fno-tree-slp-vectorize", .clang = "-fno-slp-vectorize"}, fair},
      {"vector-cost", "bold", {.gcc = "-fvect-cost-model=unlimited", .llvm = "-mllvm -vectorizer-maximize-bandwidth", .icx = "-vec-threshold0", .ifx = "-vec-threshold0"}, bold},
      {"vector-cost", "cheap", {.gcc = "-fvect-cost-model=cheap", .llvm = "-mllvm -slp-threshold=8"}, fair},
      {"interleave", "1", {.llvm = "-mllvm -force-vector-interleave=1"}, {-0.01, 0.06}},
      {"interleave", "2", {.llvm = "-mllvm -force-vector-interleave=2"}, {-0.005, 0.05}},
      {"interleave", "8", {.llvm = "-mllvm -force-vector-interleave=8"}, bold},
      {"lanes", "4", {.llvm = "-mllvm -force-vector-width=4"}, bold},
      {"lanes", "16", {.llvm = "-mllvm -force-vector-width=16"}, bold},
      {"tail", "masked", {.gcc = "--param=vect-partial-vector-usage=2", .llvm = "-mllvm -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"}, bold, "target +avx512f|+sve", "", "", Use::refinement, Reach::file, 14},
      {"alias-checks", "more", {.gcc = "--param=vect-max-version-for-alias-checks=100", .llvm = "-mllvm -runtime-memory-check-threshold=100"}, fair},
      {"gather", "off", {.clang = "-mno-gather"}, fair, "target +avx2"},
      {"tune", "generic", {.all = "-mtune=generic"}, {0, 0.05}, "target"},
      {"tune", "icelake-server", {.all = "-mtune=icelake-server"}, fair, "target +avx2"},
      {"scalable", "off", {.gcc = "--param=aarch64-autovec-preference=1", .llvm = "-mllvm -scalable-vectorization=off"}, bold, "target +sve"},
      {"scalable", "on", {.gcc = "--param=aarch64-autovec-preference=4", .llvm = "-mllvm -scalable-vectorization=preferred"}, bold, "target +sve"},
      {"strided", "on", {.aocc = "-mllvm -enable-strided-vectorization"}, fair},
      {"versions", "stride", {.flang = "-fversion-loops-for-stride"}, slight, "level=O2"},
  };
}

// These decide which loops are transformed at all, so they may work where no tiling option has.
Rows loop_nests() {
  return {
      {"graphite", "on", {.gcc = "-floop-nest-optimize"}, {-0.03, 0.1}, "+nests"},
      {"polly-hoist", "on", {.llvm = "-mllvm -polly-invariant-load-hoisting"}, {0, 0.07}, "+nests polly"},
      {"polly-nonaffine", "on", {.llvm = "-mllvm -polly-allow-nonaffine"}, {0, 0.07}, "+nests polly"},
  };
}

Rows tiling() {
  const auto tile = [](const std::string& size) {
    return OptionRow{"tile", size, {.gcc = "--param=loop-block-tile-size=" + size, .llvm = "-mllvm -polly-default-tile-size=" + size}, {0, 0.09}, "+nests polly|graphite"};
  };
  return {
      tile("8"),
      tile("16"),
      tile("64"),
      tile("256"),
      {"tile", "off", {.llvm = "-mllvm -polly-tiling=false"}, {0, 0.09}, "+nests polly"},
      {"tile-registers", "on", {.llvm = "-mllvm -polly-register-tiling"}, bold, "+nests polly"},
      {"tile", "long", {.llvm = "-mllvm -polly-tile-sizes=16,256,16"}, {0, 0.09}, "+nests polly"},
      {"tile-vectors", "on", {.llvm = "-mllvm -polly-vectorizer=stripmine"}, {-0.01, 0.1}, "+nests polly"},
      {"tile-vectors", "16", {.llvm = "-mllvm -polly-vectorizer=stripmine -mllvm -polly-prevect-width=16"}, {-0.01, 0.1}, "+nests polly"},
      {"polly-outer", "on", {.llvm = "-mllvm -polly-opt-outer-coincidence=yes"}, {-0.01, 0.07}, "+nests polly"},
      {"polly-matmul", "off", {.llvm = "-mllvm -polly-pattern-matching-based-opts=false"}, bold, "+nests polly"},
      {"polly-fusion", "on", {.llvm = "-mllvm -polly-loopfusion-greedy"}, bold, "+nests polly"},
      {"interchange", "off", {.gcc = "-fno-loop-interchange"}, fair, "+nests level=O3"},
      {"distribute", "on", {.llvm = "-mllvm -enable-loop-distribute"}, slight},
      {"distribute", "off", {.gcc = "-fno-tree-loop-distribute-patterns"}, slight},
  };
}

Rows scheduling() {
  return {
      {"schedule", "early", {.gcc = "-fschedule-insns -fsched-pressure", .llvm = "-mllvm -misched=ilpmax"}, fair},
      {"schedule", "off", {.gcc = "-fno-schedule-insns2", .llvm = "-mllvm -enable-misched=false"}, slight},
      {"registers", "loops", {.gcc = "-fira-loop-pressure"}, slight},
      {"registers", "rename", {.gcc = "-frename-registers"}, slight},
      {"induction", "off", {.gcc = "-fno-ivopts", .llvm = "-mllvm -disable-lsr"}, fair},
      {"redundancy", "off", {.gcc = "-fno-tree-pre", .llvm = "-mllvm -enable-load-pre=false"}, fair},
      {"hoist", "on", {.llvm = "-mllvm -enable-gvn-hoist"}, slight},
      {"commoning", "off", {.gcc = "-fno-predictive-commoning"}, slight, "level=O3"},
      {"prefetch", "on", {.gcc = "-fprefetch-loop-arrays", .icx = "-qopt-prefetch=3", .ifx = "-qopt-prefetch=3", .aocc = "-mllvm -enable-X86-prefetching", .nvhpc = "-Mprefetch"}, fair},
      {"atomics", "inline", {.all = "-mno-outline-atomics"}, slight, "+asimd"},
  };
}

Rows alignment() {
  return {
      {"align-loops", "64", {.all = "-falign-loops=64", .flang = "-mllvm -x86-experimental-pref-innermost-loop-alignment=6", .ifx = "-falign-loops=64"}, {0.002, 0.03}},
      {"align-functions", "64", {.all = "-falign-functions=64", .flang = "-mllvm -align-all-functions=6"}, {0, 0.02}},
      {"align-jumps", "32", {.gcc = "-falign-jumps=32", .llvm = "-mllvm -align-all-nofallthru-blocks=5"}, {0, 0.025}},
      {"align-branches", "32", {.gcc = "-Wa,-mbranches-within-32B-boundaries", .clang = "-mbranches-within-32B-boundaries"}, fair, "+intel"},
      {"align-arrays", "64", {.ifx = "-align array64byte", .nvhpc = "-Mcache_align"}, fair},
  };
}

Rows branches() {
  return {
      {"if-convert", "less", {.gcc = "-fno-if-conversion -fno-if-conversion2", .llvm = "-mllvm -x86-cmov-converter-force-all"}, bold},
      {"if-convert", "more", {.gcc = "--param=max-rtl-if-conversion-predictable-cost=200 --param=max-rtl-if-conversion-unpredictable-cost=200", .llvm = "-mllvm -x86-cmov-converter=false"}, {0, 0.05}},
      {"speculate", "more", {.gcc = "-fno-split-paths", .llvm = "-mllvm -two-entry-phi-node-folding-threshold=20"}, {0, 0.04}},
      {"duplicate", "more", {.gcc = "-ftracer", .llvm = "-mllvm -tail-dup-size=12"}, fair},
      {"dispatch", "threaded", {.gcc = "-fno-gcse -fno-crossjumping", .llvm = "-mllvm -tail-dup-pred-size=1000 -mllvm -tail-dup-succ-size=1000"}, {0, 0.05}, "+switches"},
      {"state-machines", "threaded", {.llvm = "-mllvm -enable-dfa-jump-thread"}, {0.005, 0.06}, "+switches"},
      {"jump-tables", "off", {.all = "-fno-jump-tables"}, bold, "+switches"},
      {"layout", "paths", {.gcc = "-freorder-blocks-algorithm=simple", .llvm = "-mllvm -enable-ext-tsp-block-placement"}, fair},
  };
}

// Those that need a tolerance can change a computed value. The others change only errno and exception flags.
Rows arithmetic() {
  return {
      {"errno", "off", {.gcc = "-fno-math-errno", .clang = "-fno-math-errno"}, likely, "+maths !fast-math"},
      {"traps", "off", {.gcc = "-fno-trapping-math"}, {0.005, 0.04}, "+floats !fast-math"},
      {"signed-zeros", "off", {.all = "-fno-signed-zeros"}, {0.002, 0.02}, "+tolerance +floats !fast-math !associate"},
      {"reciprocals", "on", {.all = "-freciprocal-math", .ifx = "-no-prec-div", .nvhpc = "-Mfprelaxed=div"}, likely, "+tolerance +floats !fast-math"},
      {"associate", "on", {.all = "-fassociative-math -fno-signed-zeros -fno-trapping-math", .flang = "-fassociative-math -fno-signed-zeros"}, {0.05, 0.12}, "+tolerance +floats !fast-math"},
      {"finite", "on", {.all = "-ffinite-math-only", .flang = "-fno-honor-nans -fno-honor-infinities"}, {0.01, 0.05}, "+tolerance +floats !fast-math"},
      {"approximate", "on", {.llvm = "-fapprox-func", .ifx = "-fimf-precision=low", .nvhpc = "-Mfprelaxed=intrinsic"}, {0.005, 0.04}, "+tolerance +maths !fast-math"},
      {"complex", "limited", {.all = "-fcx-limited-range"}, slight, "+tolerance +floats !fast-math"},
      {"contract", "fast", {.clang = "-ffp-contract=fast"}, {0.005, 0.03}, "+tolerance +floats target !fast-math", "-ffp-contract=*"},
      {"fast-math", "on", {.all = "-ffast-math", .icx = "-fp-model=fast", .ifx = "-fp-model=fast", .nvhpc = "-Mfprelaxed -Knoieee"}, {0.08, 0.16}, "+tolerance +floats"},
      // GCC finds glibc's vector functions by itself under -ffast-math, and Intel's compilers their own.
      {"vector-maths", "glibc", {.llvm = "-fveclib=libmvec"}, {0.03, 0.12}, "+tolerance +maths +libmvec errno|fast-math", "", "", Use::refinement, Reach::project},
      {"vector-maths", "amd", {.llvm = "-fveclib=AMDLIBM -Wl,--push-state,--no-as-needed,-lamdlibm,--pop-state"}, {0.03, 0.12}, "+tolerance +maths +libamdlibm errno|fast-math", "", "", Use::refinement, Reach::project},
      {"vector-maths", "arm", {.llvm = "-fveclib=ArmPL -Wl,--push-state,--no-as-needed,-lamath,--pop-state"}, {0.03, 0.12}, "+tolerance +maths +libamath errno|fast-math", "", "", Use::refinement, Reach::project},
  };
}

Rows linking() {
  const auto at_link = [](const std::string& option, const std::string& value, const std::string& flags, Odds odds, const std::string& needs) {
    return OptionRow{option, value, {.all = flags, .ifx = flags, .nvhpc = flags}, odds, needs, "", "", Use::refinement, Reach::link};
  };
  // A library that comes first stands in for the one that the project names.
  const auto library = [&](const std::string& option, const std::string& name, Odds odds, const std::string& needs) {
    return at_link(option, name, "-Wl,--push-state,--no-as-needed,-l" + name + ",--pop-state", odds, "+lib" + name + " !static " + needs);
  };
  return {
      {"plt", "off", {.all = "-fno-plt"}, {0.003, 0.015}, "+library-calls !static", "", "", Use::refinement, Reach::project},
      {"interposition", "off", {.all = "-fno-semantic-interposition"}, likely, "+shared-library", "", "", Use::refinement, Reach::project},
      at_link("static", "on", "-static", {0.008, 0.03}, "+library-calls !+shared-library !+loads-code"),
      library("heap", "mimalloc", {0.05, 0.1}, "+allocates"),
      library("heap", "jemalloc", {0.02, 0.08}, "+allocates"),
      at_link("heap", "huge", "{huge-heap}", {0.06, 0.1}, "+much-memory"),
      library("blas", "openblas", {0.05, 0.3}, "+tolerance +blas"),
      library("blas", "blis", {0.05, 0.3}, "+tolerance +blas"),
      library("blas", "mkl_rt", {0.05, 0.3}, "+tolerance +blas"),
      at_link("bolt", "on", "-Wl,--emit-relocs", {0.005, 0.03}, "+bolt +much-code !static"),
  };
}

Rows cuda() {
  const auto row = [](const std::string& option, const std::string& value, const std::string& flags, Odds odds, const std::string& needs = "") {
    return OptionRow{"cuda-" + option, value, {.foreign = flags}, odds, "+cuda " + needs, "", "", Use::refinement, Reach::cuda};
  };
  Rows rows{
      row("host", "O3", "-O3", likely),
      row("registers", "32", "-maxrregcount=32", bold),
      row("registers", "64", "-maxrregcount=64", bold),
      row("registers", "128", "-maxrregcount=128", fair),
      row("loads", "l2", "-Xptxas=-dlcm=cg", fair),
      row("loads", "l1", "-Xptxas=-dlcm=ca", fair),
      row("vectors", "on", "-extra-device-vectorization", fair),
      row("division", "fast", "-prec-div=false -prec-sqrt=false", likely, "+tolerance !cuda-fast-math"),
      row("denormals", "off", "-ftz=true", fair, "+tolerance !cuda-fast-math"),
      row("fast-math", "on", "-use_fast_math", {0.08, 0.16}, "+tolerance"),
  };
  // Without it, the driver compiles the kernels when the program starts.
  for (const std::string& gpu : split("sm_70 sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120")) rows.push_back(row("target", gpu, "-arch=" + gpu, {0.05, 0.15}, "+" + gpu));
  return rows;
}

Rows jvm() {
  const auto row = [](const std::string& option, const std::string& value, const std::string& flags, Odds odds) {
    return OptionRow{"jvm-" + option, value, {.foreign = flags}, odds, "+jvm", "", "", Use::refinement, Reach::jvm};
  };
  constexpr Odds wide{0.01, 0.15};
  return {
      row("collector", "serial", "-XX:+UseSerialGC", wide),
      row("collector", "parallel", "-XX:+UseParallelGC", wide),
      row("collector", "g1", "-XX:+UseG1GC", fair),
      row("collector", "z", "-XX:+UseZGC", bold),
      row("heap", "large", "-XX:InitialRAMPercentage=10", wide),
      row("young", "half", "-XX:NewRatio=1", fair),
      row("pages", "huge", "-XX:+UseTransparentHugePages", likely),
      row("jit", "quick", "-XX:TieredStopAtLevel=1", {-0.05, 0.2}),
      row("jit", "thorough", "-XX:-TieredCompilation", {-0.05, 0.15}),
      row("threshold", "low", "-XX:CompileThresholdScaling=0.2", fair),
      row("inline", "more", "-XX:FreqInlineSize=650 -XX:MaxInlineSize=70", fair),
      row("statistics", "off", "-XX:-UsePerfData", slight),
  };
}

// clang-format on

Rows whole_table() {
  Rows table = outline();
  for (auto [group, rows] : {std::pair("inlining", inlining()),
                             {"unrolling", unrolling()},
                             {"vectors", vectors()},
                             {"loop-nests", loop_nests()},
                             {"tiling", tiling()},
                             {"scheduling", scheduling()},
                             {"alignment", alignment()},
                             {"branches", branches()},
                             {"arithmetic", arithmetic()},
                             {"linking", linking()},
                             {"cuda", cuda()},
                             {"jvm", jvm()}}) {
    for (OptionRow& row : rows) {
      row.group = group;
      table.push_back(row);
    }
  }
  return table;
}

}  // namespace

const std::string& Spellings::of(Family family, Language language) const {
  const bool fortran = language == Language::fortran;
  if (family == Family::nvhpc) return nvhpc;
  if (family == Family::intel && fortran) return ifx;
  if (family == Family::gcc) return gcc.empty() ? all : gcc;
  if (family == Family::intel && !icx.empty()) return icx;
  if (family == Family::aocc && !aocc.empty()) return aocc;
  // AMD's Fortran driver is Clang's.
  const std::string& own = fortran && family == Family::clang ? flang : clang;
  return !own.empty() ? own : !llvm.empty() ? llvm : all;
}

std::span<const OptionRow> option_table() {
  static const Rows table = whole_table();
  return table;
}

const OptionRow* find_row(const std::string& option, const std::string& value) {
  static const auto index = [] {
    std::map<std::pair<std::string_view, std::string_view>, const OptionRow*> rows;
    for (const OptionRow& row : option_table()) rows[{row.option, row.value}] = &row;
    return rows;
  }();
  const auto found = index.find({option, value});
  return found != index.end() ? found->second : nullptr;
}

std::vector<const OptionRow*> rows_of(const Configuration& configuration) {
  std::vector<const OptionRow*> rows;
  for (const auto& [option, value] : configuration.options) {
    if (const OptionRow* row = find_row(option, value)) rows.push_back(row);
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace autobuild
