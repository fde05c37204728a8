# shellcheck shell=bash

# Only a profile can tell the compiler that the static function is hot.
hot_function_project() {
  cat >main.c <<'END'
#include <stdio.h>
__attribute__((noinline)) static int rarely(int x) { return printf("%d\n", x * 7); }
__attribute__((noinline)) static int often(int x) { return x % 3 ? x : x / 3; }
int main(int argc, char** argv) {
  int sum = 0;
  for (int i = 0; i < 1000 * argc; ++i) sum += often(i);
  if (sum == argc) rarely(sum);
  printf("sum %d\n", sum);
}
END
  printf 'cmake_minimum_required(VERSION 3.16)\nproject(example C)\nadd_executable(app main.c)\n' >CMakeLists.txt
}

is_hot() { grep -q 'text\.hot.*often' <(objdump -t "$1"); }

# The program's own metric is the only thing that differs, so a profile-guided build must win.
profile_survives_a_move_and_an_edit() {
  hot_function_project
  echo 'objdump -t build/CMakeFiles/app.dir/main.c.o | grep -q "text.hot.*often" && echo cost 5 || echo cost 10' >cost.sh
  settings "{run: \"build/app && sh cost.sh\", metric: {pattern: \"cost (.*)\", better: \"lower\"}, compilers: [\"$1\"],
             flags: {never: [\"-O2\", \"-flto\", \"-march\", \"-polly\", \"-funroll-loops\", \"-fno-unroll-loops\"]}}"
  expect 0 autobuild tune --json
  json '.winner.options.pgo == "on" and .speedup.estimate > 1.99'

  mv "$SCRATCH/project" "$SCRATCH/moved here" && cd "$SCRATCH/moved here" || return
  rm -rf "$XDG_CACHE_HOME"
  sed -i '1i /* a comment */' main.c
  expect 0 autobuild exec -- cmake -B other -G Ninja -DCMAKE_BUILD_TYPE=Release
  expect 0 autobuild exec -- cmake --build other
  is_hot other/CMakeFiles/app.dir/main.c.o

  expect 0 autobuild exec -- cmake -B several -G 'Ninja Multi-Config'
  expect 0 autobuild exec -- cmake --build several --config Release
  is_hot several/CMakeFiles/app.dir/Release/main.c.o

  rm -r autobuild.profiles
  expect 2 autobuild exec -- cmake --build other
  said 'autobuild.profiles.*missing'
}

case_gcc_profile_survives_a_move_and_an_edit() { profile_survives_a_move_and_an_edit "$GCC"; }

case_clang_profile_survives_a_move_and_an_edit() { profile_survives_a_move_and_an_edit "$CLANG"; }

case_run_that_leaves_no_profile_does_not_pass() {
  plain_project
  program <<<'puts("42"); fflush(stdout); _exit(0);'
  for toolchain in "$GCC" "$CLANG"; do
    attempt build-failed "$toolchain" pgo=on
    said 'left no profile'
  done
}

case_threads_count_atomically_on_the_training_input() {
  makefile 'CFLAGS += -fopenmp'
  program <<<'puts("42");'
  settings "{pgo_run: \"./app && cp main.o $SHARED/instrumented.o\", writable: [env.SHARED]}"
  attempt ok "$GCC" pgo=on
  [[ $(switches "$SHARED/instrumented.o") == *-fprofile-update=atomic* ]]
}

case_gcc_uses_a_profile_despite_thunks() {
  cat >main.cpp <<'END'
#include <cstdio>
struct A { virtual ~A() = default; };
struct B { virtual int value() const { return 1; } };
struct Both : A, B { int value() const override; };
int Both::value() const { return 2; }
__attribute__((noinline)) int often(int x) { return x % 3 ? x : x / 3; }
int main(int argc, char**) {
  B* volatile object = new Both;
  int sum = 0;
  for (int i = 0; i < 1000; ++i) sum += often(i * object->value());
  return sum == argc;
}
END
  echo 'objdump -t main.o | grep -q "text.hot.*often" && echo cost 5 || echo cost 10' >cost.sh
  settings '{build: "g++ -O2 -c main.cpp && g++ main.o -o app", run: "./app && echo finished && sh cost.sh", compilers: ["gcc"],
             metric: {pattern: "cost (.*)", better: "lower"}, flags: {never: ["-O3", "-flto", "-march", "-funroll-loops"]}}'
  expect 0 autobuild tune --json --trials 4
  json '.winner.options.pgo == "on" and all(.trials[]; .status != "build-failed")'
}

# A function, and a branch of a hot one, that the workload never runs. Each has a loop that -O3 vectorises.
case_code_that_never_ran_is_still_vectorised() {
  needs_isa sse2
  makefile 'CFLAGS = -O3'
  cat >main.c <<'END'
#include <stdio.h>
float a[4096], b[4096];
__attribute__((noinline)) void never(int n) { for (int i = 0; i < n; ++i) a[i] *= b[i]; }
__attribute__((noinline)) unsigned hot(unsigned x, int n, int other) {
  if (other) for (int i = 0; i < n; ++i) a[i] -= b[i];
  for (int i = 0; i < n; ++i) x = x * 31 + (x >> 7);
  return x;
}
int main(int argc, char** argv) {
  unsigned x = 1;
  b[argc] = argc;
  for (int i = 0; i < 9999; ++i) x = hot(x, 999 + argc, argc > 1);
  if (argc > 2) never(argc * 999);
  printf("%u %g\n", x, a[argc]);
}
END
  settings
  for toolchain in "$GCC" "$CLANG"; do
    for lto in '' lto=on; do
      attempt ok "$toolchain" pgo=on $lto
      objdump -d "$TREE/app" >"$SCRATCH/code"
      grep -q mulps "$SCRATCH/code"
      grep -q subps "$SCRATCH/code"
    done
  done
  attempt ok "$GCC" level=O2
  objdump -d "$TREE/app" | grep mulps
  expect 0 autobuild tune --dry-run --json
  json '(.withheld | has("vectorise=off")) and all(.space[]; has("vectorise") | not)'
}

case_gcc_uses_the_profile_of_another_minor_version() {
  hot_function_project
  rm CMakeLists.txt
  makefile ''
  settings
  attempt ok "$GCC" pgo=on
  mkdir -p autobuild.profiles/older
  cp "${TREE%/active/*}"/profiles/*/*.gcda autobuild.profiles/older
  printf 9 | dd of="$(echo autobuild.profiles/older/*)" bs=1 seek=5 conv=notrunc status=none
  lock "$GCC" '-O3 -ffp-contract=off --param=profile-func-internal-id=1'
  jq '.processors[].winner |= (.profile = "older" | .options.pgo = "on" | .compiler_version |= sub("[.][0-9]+"; ".9"))' \
    autobuild.lock.json >"$OUT"
  cp "$OUT" autobuild.lock.json
  expect 0 autobuild exec -- make
  is_hot main.o
  expect 0 autobuild export --format make --output tuned.mk
  make -s -B -f Makefile -f tuned.mk
  is_hot main.o
}
