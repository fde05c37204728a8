#include "compilers/options/option_table.hpp"

#include <algorithm>

#include "support/text/text.hpp"

namespace autobuild {
namespace {

using Rows = std::vector<OptionRow>;
using enum Effect;

// An option with this effect changes nothing else, because each candidate is also given the baseline's
// semantics.
const Effects only_speed{speed};

// Most options do nothing for most programs, and the others do harm more often than good.
constexpr Prior slight{-0.003, 0.015};
constexpr Prior fair{-0.006, 0.035};
constexpr Prior bold{-0.025, 0.07};
constexpr Prior likely{0.02, 0.06};

// The table is laid out by hand, one row to a value.
// clang-format off

// For these rows the network gives the mean. The spread says how much two configurations that differ here may differ in speed.
Rows outline() {
  // The wrapper adds the path of the PGO data. By default both compilers identify a static function by its file's
  // full path, so the first flags let the data survive a move and an edit. The others keep code that the
  // workload never ran from being optimised for size.
  const std::string gcc_profile = std::string(gcc_numbered_functions) + " -Wno-coverage-mismatch -Wno-missing-profile -fprofile-partial-training --param=hot-bb-count-ws-permille=1000";
  const std::string llvm_profile = "-mllvm -static-func-full-module-prefix=false -mllvm -pgso=false -mllvm -profile-summary-cold-count=0 -mllvm -inline-cold-callsite-threshold=250";
  const std::string clang_profile = llvm_profile + " -Wno-backend-plugin";
  // Intel's and NVIDIA's compilers reorder arithmetic unless they are told not to.
  const auto level = [](const std::string& name) {
    const std::string flag = "-" + name;
    return OptionRow{"level", name, only_speed, {.all = flag, .icx = flag + " -fp-model=precise", .ifx = flag + " -fp-model=precise", .nvhpc = flag + " -Kieee"}, {0, 0.04}, "", "", "", Use::required};
  };
  const auto width = [](const std::string& bits, const std::string& needs) {
    const std::string flag = "-mprefer-vector-width=" + bits;
    return OptionRow{"vector-width", bits, only_speed, {.all = flag, .ifx = flag, .nvhpc = "-Mvect=simd:" + bits}, {0, 0.07}, "target " + needs, "", "vectors", Use::outline};
  };
  return {
      level("O2"),
      level("O3"),
      {"target", "host", only_speed, {.all = "{target}", .ifx = "{target}", .nvhpc = "{target}"}, {0, 0.12}, "", "-march=* -mtune=* -mcpu=*", "vectors", Use::outline, Scope::project},
      width("128", "+avx"),
      // Without AVX-512, 256 bits is what the compilers choose anyway.
      width("256", "+avx512f"),
      width("512", "+avx512f"),
      // Clang unrolls from -O2, so its other choice is not to.
      {"unroll", "on", only_speed, {.gcc = "-funroll-loops", .ifx = "-unroll", .nvhpc = "-Munroll"}, {0, 0.05}, "", "", "unrolling", Use::outline},
      {"unroll", "off", only_speed, {.clang = "-fno-unroll-loops", .flang = "-fno-unroll-loops"}, {0, 0.05}, "", "", "unrolling", Use::outline},
      {"lto", "on", {own_objects}, {.gcc = "-flto=auto", .llvm = "-flto", .ifx = "-flto"}, {0, 0.06}, "", "-fuse-ld=*", "inlining", Use::outline, Scope::program, 10},
      {"lto", "thin", {own_objects}, {.clang = "-flto=thin"}, fair, "+several-files", "-fuse-ld=*", "inlining", Use::refinement, Scope::program},
      {"polly", "on", only_speed, {.llvm = "-mllvm -polly"}, {0, 0.15}, "", "", "loop-nests", Use::outline},
      // Before inlining and the other passes, Polly sees different loops. It often sees Flang's loops only there.
      {"polly", "early", only_speed, {.llvm = "-mllvm -polly -mllvm -polly-position=early"}, {0, 0.15}, "+nests", "", "loop-nests"},
      {"pgo", "on", only_speed, {.gcc = gcc_profile, .clang = clang_profile, .flang = llvm_profile}, {0, 0.1}, "", "", "branches", Use::outline, Scope::program, 11},
      {"pgo", "context", only_speed, {.clang = clang_profile}, {0.005, 0.03}, "+calls", "", "branches", Use::refinement, Scope::program},
      // Under a tolerance, a new target lets the compiler fuse a multiplication and an addition.
      {"contract", "off", only_speed, {.all = "-ffp-contract=off", .ifx = "-no-fma", .nvhpc = "-Mnofma"}, {}, "+tolerance target", "-ffp-contract=*", "", Use::repair, Scope::project},
  };
}

Rows inlining() {
  return {
      {"inline", "less", {untrained_speed}, {.gcc = "-fno-inline-functions", .llvm = "-mllvm -inline-threshold=50", .ifx = "-inline-level=1", .nvhpc = "-Mnoautoinline"}, fair, "+calls"},
      {"inline", "more", only_speed, {.gcc = "-finline-limit=600", .llvm = "-mllvm -inline-threshold=750", .ifx = "-inline-factor=300", .nvhpc = "-Mautoinline"}, {0.005, 0.04}, "+calls"},
      {"inline", "most", only_speed, {.gcc = "-finline-limit=4000 --param=inline-unit-growth=400 --param=large-function-growth=1000", .llvm = "-mllvm -inline-threshold=3000"}, {0, 0.05}, "+calls"},
      {"alias", "whole", only_speed, {.gcc = "-fipa-pta"}, fair},
  };
}

Rows unrolling() {
  return {
      {"unroll-times", "2", only_speed, {.gcc = "--param=max-unroll-times=2"}, fair, "unroll=on|pgo"},
      {"unroll-times", "16", only_speed, {.gcc = "--param=max-unroll-times=16 --param=max-unrolled-insns=800"}, fair, "unroll=on|pgo"},
      // A count applies to every loop of a nest, so Clang takes minutes over the deep nests of Polly's tiles.
      {"unroll-count", "2", only_speed, {.llvm = "-mllvm -unroll-count=2"}, fair, "!unroll=off !polly"},
      {"unroll-count", "4", only_speed, {.llvm = "-mllvm -unroll-count=4"}, fair, "!unroll=off !polly"},
      {"peel", "less", only_speed, {.gcc = "--param=max-completely-peel-times=2", .llvm = "-mllvm -unroll-threshold=40"}, bold, "!unroll=off"},
      {"peel", "more", only_speed, {.gcc = "--param=max-completely-peeled-insns=1600 --param=max-completely-peel-times=64", .llvm = "-mllvm -unroll-threshold=1600"}, fair, "!unroll=off"},
      {"flatten", "on", only_speed, {.llvm = "-mllvm -enable-loop-flatten"}, slight, "+nests"},
      {"jam", "on", only_speed, {.gcc = "-floop-unroll-and-jam --param=unroll-jam-min-percent=0", .llvm = "-mllvm -enable-unroll-and-jam -mllvm -allow-unroll-and-jam"}, fair, "+nests"},
      {"jam", "off", only_speed, {.gcc = "-fno-loop-unroll-and-jam"}, fair, "+nests level=O3"},
  };
}

Rows vectors() {
  return {
      {"vectorise", "off", {untrained_speed}, {.gcc = "-fno-tree-loop-vectorize", .llvm = "-fno-vectorize", .ifx = "-no-vec", .nvhpc = "-Mnovect"}, {-0.05, 0.08}},
      {"slp", "off", {untrained_speed}, {.gcc = "-fno-tree-slp-vectorize", .llvm = "-fno-slp-vectorize"}, fair},
      {"vector-cost", "bold", only_speed, {.gcc = "-fvect-cost-model=unlimited", .llvm = "-mllvm -vectorizer-maximize-bandwidth", .icx = "-vec-threshold0", .ifx = "-vec-threshold0"}, bold},
      {"vector-cost", "cheap", only_speed, {.gcc = "-fvect-cost-model=cheap", .llvm = "-mllvm -slp-threshold=8"}, fair},
      {"interleave", "1", only_speed, {.llvm = "-mllvm -force-vector-interleave=1"}, {-0.01, 0.06}},
      {"interleave", "2", only_speed, {.llvm = "-mllvm -force-vector-interleave=2"}, {-0.005, 0.05}},
      {"interleave", "8", only_speed, {.llvm = "-mllvm -force-vector-interleave=8"}, bold},
      {"lanes", "4", only_speed, {.llvm = "-mllvm -force-vector-width=4"}, bold},
      {"lanes", "16", only_speed, {.llvm = "-mllvm -force-vector-width=16"}, bold},
      {"tail", "masked", only_speed, {.gcc = "--param=vect-partial-vector-usage=2", .llvm = "-mllvm -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"}, bold, "target +avx512f|+sve", "", "", Use::refinement, Scope::file, 14},
      {"alias-checks", "more", only_speed, {.gcc = "--param=vect-max-version-for-alias-checks=100", .llvm = "-mllvm -runtime-memory-check-threshold=100"}, fair},
      {"gather", "off", only_speed, {.gcc = "-mno-gather", .clang = "-mno-gather"}, fair, "target +avx2"},
      {"tune", "generic", only_speed, {.all = "-mtune=generic"}, {0, 0.05}, "target"},
      {"tune", "icelake-server", only_speed, {.all = "-mtune=icelake-server"}, fair, "target +avx2"},
      {"scalable", "off", only_speed, {.gcc = "--param=aarch64-autovec-preference=1", .llvm = "-mllvm -scalable-vectorization=off"}, bold, "target +sve"},
      {"scalable", "on", only_speed, {.gcc = "--param=aarch64-autovec-preference=4", .llvm = "-mllvm -scalable-vectorization=preferred"}, bold, "target +sve"},
      {"strided", "on", only_speed, {.aocc = "-mllvm -enable-strided-vectorization"}, fair},
      {"versions", "stride", only_speed, {.flang = "-fversion-loops-for-stride"}, slight, "level=O2"},
  };
}

// These options decide which loops are transformed at all, so they may help where no tiling option has.
Rows loop_nests() {
  return {
      {"graphite", "on", only_speed, {.gcc = "-floop-nest-optimize"}, {-0.03, 0.1}, "+nests"},
      {"polly-hoist", "on", only_speed, {.llvm = "-mllvm -polly-invariant-load-hoisting"}, {0, 0.07}, "+nests polly"},
      {"polly-nonaffine", "on", only_speed, {.llvm = "-mllvm -polly-allow-nonaffine"}, {0, 0.07}, "+nests polly"},
  };
}

Rows tiling() {
  const auto tile = [](const std::string& size) {
    return OptionRow{"tile", size, only_speed, {.gcc = "--param=loop-block-tile-size=" + size, .llvm = "-mllvm -polly-default-tile-size=" + size}, {0, 0.09}, "+nests polly|graphite"};
  };
  return {
      tile("8"),
      tile("16"),
      tile("64"),
      tile("256"),
      {"tile", "off", only_speed, {.llvm = "-mllvm -polly-tiling=false"}, {0, 0.09}, "+nests polly"},
      {"tile-registers", "on", only_speed, {.llvm = "-mllvm -polly-register-tiling"}, bold, "+nests polly"},
      {"tile", "long", only_speed, {.llvm = "-mllvm -polly-tile-sizes=16,256,16"}, {0, 0.09}, "+nests polly"},
      {"tile-vectors", "on", only_speed, {.llvm = "-mllvm -polly-vectorizer=stripmine"}, {-0.01, 0.1}, "+nests polly"},
      {"tile-vectors", "16", only_speed, {.llvm = "-mllvm -polly-vectorizer=stripmine -mllvm -polly-prevect-width=16"}, {-0.01, 0.1}, "+nests polly"},
      {"polly-outer", "on", only_speed, {.llvm = "-mllvm -polly-opt-outer-coincidence=yes"}, {-0.01, 0.07}, "+nests polly"},
      {"polly-matmul", "off", only_speed, {.llvm = "-mllvm -polly-pattern-matching-based-opts=false"}, bold, "+nests polly"},
      {"polly-fusion", "on", only_speed, {.llvm = "-mllvm -polly-loopfusion-greedy"}, bold, "+nests polly"},
      {"interchange", "off", {untrained_speed}, {.gcc = "-fno-loop-interchange", .flang = "-fno-loop-interchange"}, fair, "+nests level=O3"},
      {"interchange", "on", only_speed, {.clang = "-floop-interchange"}, {0, 0.06}, "+nests"},
      {"distribute", "on", only_speed, {.llvm = "-mllvm -enable-loop-distribute"}, slight},
      {"distribute", "off", {untrained_speed}, {.gcc = "-fno-tree-loop-distribute-patterns"}, slight},
  };
}

Rows scheduling() {
  return {
      {"schedule", "early", only_speed, {.gcc = "-fschedule-insns -fsched-pressure", .llvm = "-mllvm -misched=ilpmax"}, fair},
      {"schedule", "off", only_speed, {.gcc = "-fno-schedule-insns2", .llvm = "-mllvm -enable-misched=false"}, slight},
      {"registers", "loops", only_speed, {.gcc = "-fira-loop-pressure"}, slight},
      {"registers", "rename", only_speed, {.gcc = "-frename-registers"}, slight},
      {"induction", "off", only_speed, {.gcc = "-fno-ivopts", .llvm = "-mllvm -disable-lsr"}, fair},
      {"redundancy", "off", only_speed, {.gcc = "-fno-tree-pre", .llvm = "-mllvm -enable-load-pre=false"}, fair},
      {"hoist", "on", only_speed, {.llvm = "-mllvm -enable-gvn-hoist"}, slight},
      {"combine", "early", only_speed, {.gcc = "-fno-late-combine-instructions"}, slight},
      {"store-forwarding", "avoid", only_speed, {.gcc = "-favoid-store-forwarding"}, slight},
      {"commoning", "off", only_speed, {.gcc = "-fno-predictive-commoning"}, slight, "level=O3"},
      {"prefetch", "on", only_speed, {.gcc = "-fprefetch-loop-arrays", .icx = "-qopt-prefetch=3", .ifx = "-qopt-prefetch=3", .aocc = "-mllvm -enable-X86-prefetching", .nvhpc = "-Mprefetch"}, fair},
      {"atomics", "inline", only_speed, {.all = "-mno-outline-atomics"}, slight, "+asimd"},
  };
}

Rows alignment() {
  return {
      {"align-loops", "64", only_speed, {.all = "-falign-loops=64", .flang = "-mllvm -x86-experimental-pref-innermost-loop-alignment=6", .ifx = "-falign-loops=64"}, {0.002, 0.03}},
      {"align-functions", "64", only_speed, {.all = "-falign-functions=64", .flang = "-mllvm -align-all-functions=6"}, {0, 0.02}},
      {"align-jumps", "32", only_speed, {.gcc = "-falign-jumps=32", .llvm = "-mllvm -align-all-nofallthru-blocks=5"}, {0, 0.025}},
      {"align-branches", "32", only_speed, {.gcc = "-Wa,-mbranches-within-32B-boundaries", .clang = "-mbranches-within-32B-boundaries"}, fair, "+intel"},
      {"align-arrays", "64", only_speed, {.ifx = "-align array64byte", .nvhpc = "-Mcache_align"}, fair},
  };
}

Rows branches() {
  return {
      {"if-convert", "less", only_speed, {.gcc = "-fno-if-conversion -fno-if-conversion2", .llvm = "-mllvm -x86-cmov-converter-force-all"}, bold},
      {"if-convert", "more", only_speed, {.gcc = "--param=max-rtl-if-conversion-predictable-cost=200 --param=max-rtl-if-conversion-unpredictable-cost=200", .llvm = "-mllvm -x86-cmov-converter=false"}, {0, 0.05}},
      {"speculate", "more", only_speed, {.gcc = "-fno-split-paths", .llvm = "-mllvm -two-entry-phi-node-folding-threshold=20"}, {0, 0.04}},
      {"duplicate", "more", only_speed, {.gcc = "-ftracer", .llvm = "-mllvm -tail-dup-size=12"}, fair},
      {"dispatch", "threaded", only_speed, {.gcc = "-fno-gcse -fno-crossjumping", .llvm = "-mllvm -tail-dup-pred-size=1000 -mllvm -tail-dup-succ-size=1000"}, {0, 0.05}, "+switches"},
      {"state-machines", "threaded", only_speed, {.llvm = "-mllvm -enable-dfa-jump-thread"}, {0.005, 0.06}, "+switches"},
      {"jump-tables", "off", {untrained_speed}, {.all = "-fno-jump-tables"}, bold, "+switches"},
      {"layout", "paths", only_speed, {.gcc = "-freorder-blocks-algorithm=simple", .llvm = "-mllvm -enable-ext-tsp-block-placement"}, fair},
  };
}

Rows arithmetic() {
  const Effects fast{rounding, special_values, accuracy, error_number, exceptions};
  const auto vector_maths = [](const std::string& value, const Effects& effects, const std::string& flags, const std::string& library) {
    return OptionRow{"vector-maths", value, effects, {.llvm = flags}, {0.03, 0.12}, "+maths " + library + " errno|fast-math", "", "", Use::refinement, Scope::project};
  };
  return {
      {"errno", "off", {error_number}, {.gcc = "-fno-math-errno", .clang = "-fno-math-errno"}, likely, "+maths !fast-math"},
      {"traps", "off", {exceptions}, {.gcc = "-fno-trapping-math"}, {0.005, 0.04}, "+floats !fast-math"},
      {"signed-zeros", "off", {special_values}, {.all = "-fno-signed-zeros"}, {0.002, 0.02}, "+floats !fast-math !associate"},
      // The reciprocal of a subnormal number is infinite.
      {"reciprocals", "on", {rounding, special_values}, {.all = "-freciprocal-math", .ifx = "-no-prec-div", .nvhpc = "-Mfprelaxed=div"}, likely, "+floats !fast-math"},
      // The drivers reorder sums only if they may also drop the sign of zero. LLVM itself does not need that.
      {"reorder", "on", {rounding, exceptions}, {.clang = "-Xclang -mreassociate", .flang = "-Xflang -mreassociate"}, {0.05, 0.12}, "+floats !fast-math !associate"},
      {"associate", "on", {rounding, special_values, exceptions}, {.all = "-fassociative-math -fno-signed-zeros -fno-trapping-math", .flang = "-fassociative-math -fno-signed-zeros"}, {0.05, 0.12}, "+floats !fast-math"},
      {"finite", "on", {special_values}, {.all = "-ffinite-math-only", .flang = "-fno-honor-nans -fno-honor-infinities"}, {0.01, 0.05}, "+floats !fast-math"},
      {"approximate", "on", {accuracy, special_values}, {.llvm = "-fapprox-func", .ifx = "-fimf-precision=low", .nvhpc = "-Mfprelaxed=intrinsic"}, {0.005, 0.04}, "+maths !fast-math"},
      {"complex", "limited", {rounding, special_values}, {.all = "-fcx-limited-range"}, slight, "+floats !fast-math"},
      {"contract", "fast", {rounding}, {.clang = "-ffp-contract=fast"}, {0.005, 0.03}, "+floats target !fast-math", "-ffp-contract=*"},
      {"fast-math", "on", fast, {.all = "-ffast-math", .icx = "-fp-model=fast", .ifx = "-fp-model=fast", .nvhpc = "-Mfprelaxed -Knoieee"}, {0.08, 0.16}, "+floats"},
      // GCC finds glibc's vector functions by itself under -ffast-math, and Intel's compilers their own.
      vector_maths("glibc", {rounding, error_number, exceptions}, "-fveclib=libmvec", "+libmvec"),
      vector_maths("amd", {rounding, special_values, libraries}, "-fveclib=AMDLIBM -Wl,--push-state,--no-as-needed,-lamdlibm,--pop-state", "+libamdlibm"),
      vector_maths("arm", {rounding, special_values, libraries}, "-fveclib=ArmPL -Wl,--push-state,--no-as-needed,-lamath,--pop-state", "+libamath"),
  };
}

Rows linking() {
  const auto at_link = [](const std::string& option, const std::string& value, const Effects& effects, const std::string& flags, Prior prior, const std::string& needs) {
    return OptionRow{option, value, effects, {.all = flags, .ifx = flags, .nvhpc = flags}, prior, needs, "", "", Use::refinement, Scope::link};
  };
  // A library that comes first in the link takes the place of the one that the project names.
  const auto library = [&](const std::string& option, const std::string& name, const Effects& effects, Prior prior, const std::string& needs) {
    return at_link(option, name, effects, "-Wl,--push-state,--no-as-needed,-l" + name + ",--pop-state", prior, "+lib" + name + " !static " + needs);
  };
  const Effects another_heap{memory, libraries};
  const Effects another_blas{rounding, special_values, memory, libraries};
  return {
      {"plt", "off", {binding}, {.all = "-fno-plt"}, {0.003, 0.015}, "+library-calls !static", "", "", Use::refinement, Scope::project},
      {"interposition", "off", {interposition}, {.all = "-fno-semantic-interposition"}, likely, "+shared-library", "", "", Use::refinement, Scope::project},
      at_link("static", "on", {interposition, libraries, hardening}, "-static", {0.008, 0.03}, "+library-calls !+shared-library !+loads-code"),
      library("heap", "mimalloc", another_heap, {0.05, 0.1}, "+allocates"),
      library("heap", "jemalloc", another_heap, {0.02, 0.08}, "+allocates"),
      at_link("heap", "huge", {memory}, "{huge-heap}", {0.06, 0.1}, "+much-memory"),
      library("blas", "openblas", another_blas, {0.05, 0.3}, "+blas"),
      library("blas", "blis", another_blas, {0.05, 0.3}, "+blas"),
      library("blas", "mkl_rt", another_blas, {0.05, 0.3}, "+blas"),
      at_link("bolt", "on", {linked_code}, "-Wl,--emit-relocs", {0.005, 0.03}, "+bolt +much-code !static"),
  };
}

Rows cuda() {
  const auto row = [](const std::string& option, const std::string& value, const Effects& effects, const std::string& flags, Prior prior, const std::string& needs = "") {
    return OptionRow{"cuda-" + option, value, effects, {.foreign = flags}, prior, "+cuda " + needs, "", "", Use::refinement, Scope::cuda};
  };
  Rows rows{
      row("host", "O3", only_speed, "-O3", likely),
      row("registers", "32", only_speed, "-maxrregcount=32", bold),
      row("registers", "64", only_speed, "-maxrregcount=64", bold),
      row("registers", "128", only_speed, "-maxrregcount=128", fair),
      row("loads", "l2", only_speed, "-Xptxas=-dlcm=cg", fair),
      row("loads", "l1", only_speed, "-Xptxas=-dlcm=ca", fair),
      row("vectors", "on", only_speed, "-extra-device-vectorization", fair),
      row("division", "fast", {rounding, special_values}, "-prec-div=false -prec-sqrt=false", likely, "!cuda-fast-math"),
      row("denormals", "off", {special_values}, "-ftz=true", fair, "!cuda-fast-math"),
      row("fast-math", "on", {accuracy, special_values}, "-use_fast_math", {0.08, 0.16}),
  };
  // Without it, the driver compiles the kernels when the program starts.
  for (const std::string& gpu : split("sm_70 sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120")) rows.push_back(row("target", gpu, only_speed, "-arch=" + gpu, {0.05, 0.15}, "+" + gpu));
  return rows;
}

Rows jvm() {
  const auto row = [](const std::string& option, const std::string& value, const Effects& effects, const std::string& flags, Prior prior) {
    return OptionRow{"jvm-" + option, value, effects, {.foreign = flags}, prior, "+jvm", "", "", Use::refinement, Scope::jvm};
  };
  constexpr Prior wide{0.01, 0.15};
  return {
      row("collector", "serial", only_speed, "-XX:+UseSerialGC", wide),
      row("collector", "parallel", only_speed, "-XX:+UseParallelGC", wide),
      row("collector", "g1", only_speed, "-XX:+UseG1GC", fair),
      row("collector", "z", only_speed, "-XX:+UseZGC", bold),
      row("heap", "large", {memory}, "-XX:InitialRAMPercentage=10", wide),
      row("young", "half", only_speed, "-XX:NewRatio=1", fair),
      row("pages", "huge", {memory}, "-XX:+UseTransparentHugePages", likely),
      row("jit", "quick", only_speed, "-XX:TieredStopAtLevel=1", {-0.05, 0.2}),
      row("jit", "thorough", only_speed, "-XX:-TieredCompilation", {-0.05, 0.15}),
      row("threshold", "low", only_speed, "-XX:CompileThresholdScaling=0.2", fair),
      row("inline", "more", only_speed, "-XX:FreqInlineSize=650 -XX:MaxInlineSize=70", fair),
      row("statistics", "off", only_speed, "-XX:-UsePerfData", slight),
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
