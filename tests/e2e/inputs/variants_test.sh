# shellcheck shell=bash disable=SC2016

METRIC='metric: {pattern: "cost ([0-9.]+)", better: "lower"}'

case_variants_are_searched_with_the_flags() {
  makefile 'CFLAGS += -DTILE=8'
  program <<'END'
double cost = 16;
if (TILE == 32) cost /= 2;
if (argv[1][0] == 'b') cost /= 2;
if (getenv("LANES")[0] == '2') cost /= 2;
#ifdef __clang__
cost /= 2;
#endif
printf("sum %d\ncost %.1f\n", argv[1][0] == 'w' ? 41 : 42, cost);
END
  settings "{$METRIC, run: \"./app {method}\", env: {LANES: \"{lanes}\"}, compilers: [\"$GCC\", \"$CLANG\"],
             flags: {always: [\"-DTILE={tile}\"], never: [\"pgo\", \"lto\", \"polly\"]}, constraints: [\"lanes < 4\"],
             variants: {method: [\"a\", \"b; rm x\", \"wrong\"], lanes: [1, 2, 4], tile: {min: 8, max: 32, scale: \"log\"}}}"
  expect 0 autobuild tune --trials 36 --json
  json '.winner.values == {lanes: "2", method: "b; rm x", tile: "32"} and (.speedup.estimate | round) == 16'
  json 'all(.trials[]; .configuration.options["variant:lanes"] != "4")'
  json 'any(.trials[]; .status == "wrong-output" and (.reason | contains("method=wrong")))'
  expect 0 autobuild check --json
  expect 0 autobuild exec -- make
  [[ $(LANES=2 ./app b) == *'cost 1.0' ]]
  expect 0 autobuild export --format cmake --output tuned.cmake
  said "so for method='b; rm x' \(worth [0-9.]+×\) use ../app 'b; rm x'"
  said 'cannot set LANES=2'
  before=$(cksum autobuild.lock.json)
  expect 0 autobuild tune --trials 3
  [[ $(cksum autobuild.lock.json) == "$before" ]]
}

case_a_platform_has_its_own_build_and_a_missing_one_is_skipped() {
  plain_project
  for cost in 2 9; do printf 'int puts(const char*); int main(void) { puts("sum 42"); puts("cost %s"); }' "$cost" >"cost$cost.c"; done
  jq -n "{$METRIC, compilers: [\"$GCC\"], platforms: {
    absent: {run: \"false\", test: \"echo no such device; false\"},
    slow: {build: \"cc -O2 cost9.c -o slow\", run: \"./slow\"},
    broken: {build: \"cc missing.c\", run: \"./a.out\"},
    quick: {build: \"cc -O2 cost2.c -o quick\", run: \"./quick\"}}}" >autobuild.json
  expect 0 autobuild tune --trials 8
  said 'Variant +platform=quick'
  said 'absent: .*no such device'
  said 'Next: .*exec -- cc -O2 cost2.c -o quick'
  expect 0 autobuild check
}

case_the_jvms_options_are_tuned() {
  needs javac
  cat >Main.java <<'END'
public class Main {
  public static void main(String[] arguments) {
    String options = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString();
    System.out.println("sum 42\ncost " + (options.contains("ParallelGC") ? 5 : 10));
  }
}
END
  jq -n "{$METRIC, flags: {allow: [\"jvm-heap\", \"jvm-pages\"]}, platforms: {java: {build: \"javac Main.java\", run: \"java Main\"}}}" >autobuild.json
  expect 0 autobuild tune --trials 9
  said 'run it as: java .*-XX:\+UseParallelGC.* Main'
  not said '^  Compiler'
  expect 0 autobuild check --budget 1m
  expect 0 autobuild exec -- javac Main.java
  # The JVM takes each of the table's options.
  expect 0 autobuild tune --dry-run --json
  jq -r '.. | strings | select(startswith("-XX:"))' "$OUT" | sort -u >options
  (($(wc -l <options) > 10))
  while read -ra words; do java "${words[@]}" Main | grep -q 'sum 42'; done <options
}

# A GPU is needed only to run a kernel, and this program runs none.
case_nvccs_options_are_tuned() {
  PATH=$PATH:$BUILD/tools/bin
  needs nvcc
  cat >main.cu <<'END'
#include <cstdio>
__global__ void halve(float* x) { x[threadIdx.x] /= x[0]; }
int main() {
#ifdef __OPTIMIZE__
  std::puts("sum 42\ncost 5");
#else
  std::puts("sum 42\ncost 10");
#endif
}
END
  jq -n "{$METRIC, compilers: [\"$GCC\"], flags: {allow: [\"cuda-division\", \"cuda-denormals\", \"cuda-fast-math\"]},
          platforms: {gpu: {build: \"nvcc main.cu -o app\", run: \"./app\", test: \"true\"}}}" >autobuild.json
  expect 0 autobuild tune --trials 5 --json
  json '.winner.values["nvcc options"] | contains("-O3")'
  json 'all(.trials[]; .status != "build-failed")'
  expect 0 autobuild exec -- nvcc main.cu -o app
  ./app | grep -qx 'cost 5'
  expect 0 autobuild tune --dry-run --json
  read -ra options < <(jq -r '[.. | strings | select(test("^-(maxr|Xptx|extra|prec|ftz|use_f)"))] | unique | join(" ")' "$OUT")
  ((${#options[@]} > 8))
  nvcc -c main.cu "${options[@]}"
  nvcc "$SOURCE/examples/platforms/cuda.cu"
}
