# shellcheck shell=bash disable=SC2016
# Getting flags into a build that was not written to take them.

case_makefile_keeps_its_own_definitions() {
  makefile 'CFLAGS = -O2 -DANSWER=42 -fopenmp'
  program <<<'printf("%d %d\n", ANSWER, _OPENMP > 0);'
  settings
  attempt ok "$CLANG" target=host
  built_by_clang "$TREE/main.o"
  [[ $("$TREE/app") == "42 1" ]]
}

case_level_in_a_quoted_response_file_loses() {
  makefile "CFLAGS = -g '@my flags'"
  echo '"-O1" -DWORDS="\"two words\"" @inner' >'my flags'
  echo "'-O2'" >inner
  program <<<'puts(WORDS);'
  settings
  attempt ok "$GCC" unroll=on
  [[ $(switches "$TREE/main.o") == *' -O3 '* && $(switches "$TREE/main.o") != *-O[12]* ]]
  [[ $("$TREE/app") == "two words" ]]
}

case_deliberate_exceptions_are_kept() {
  needs_isa avx2
  makefile 'CFLAGS += -fwrapv -fno-strict-aliasing' 'MORE = slow.o wide.o other.o' 'all: app' \
    'slow.o: CFLAGS += -O0' 'wide.o: CFLAGS += -mavx2'
  for name in slow wide other; do echo "int $name(int x) { return x + 1; }" >$name.c; done
  program <<<'puts("done");'
  settings
  attempt ok "$GCC" target=host
  [[ $(switches "$TREE/slow.o") == *-O0* && $(switches "$TREE/slow.o") != *-O3* ]]
  [[ $(switches "$TREE/wide.o") == *-mavx2*-O3* ]]
  [[ $(switches "$TREE/main.o") == *-O3*-fwrapv*-fno-strict-aliasing* ]]
}

case_werror_with_flags_that_only_gcc_knows() {
  plain_project
  makefile 'CFLAGS += -Werror -Wlogical-op -Wduplicated-cond -fipa-pta'
  attempt ok "$CLANG"
  built_by_clang "$TREE/main.o"
}

case_clang_builds_old_cxx_that_gcc_accepts() {
  printf '%s\n' 'app: main.cpp; g++ -O2 -ftree-vectorizer-verbose=2 -fsel-sched-pipelining $< -o $@' >Makefile
  cat >main.cpp <<'END'
#include <cinttypes>
#include <cstdio>
enum Mode { first, second };
template <Mode> struct Holder {};
Holder<static_cast<Mode>(-1)> beyond_the_range;
int main(int argc, char**) {
  register int64_t sum = argc + 41;
  char narrowed[] = {argc};
  printf("sum %"PRId64" %d\n", sum, narrowed[0]);
}
END
  settings
  attempt ok "$CLANG"
}

case_probes_get_the_compiler_and_no_flags() {
  needs_isa avx2
  printf '#if defined __AVX2__ || defined __OPTIMIZE__\n#error\n#endif\nint main(void) { return 0; }\n' >test.in
  cat >configure <<'END'
#!/bin/sh
cp test.in ztest$$.c && gcc -c ztest$$.c && echo 'FOUND = -DCONFIGURED=1' >config.mk
gcc --version >compiler.txt
END
  chmod +x configure
  makefile '-include config.mk' 'CFLAGS += $(FOUND)' \
    'CFLAGS += $(shell cp test.in have.c && $(CC) have.c -o have && echo -DPROBED=1; rm -f have.c have)'
  program <<<'printf("%d %d\n", CONFIGURED, PROBED);'
  settings
  attempt ok "$CLANG" target=host lto=on
  grep -q clang "$TREE/compiler.txt"

  lock "$CLANG" '-O3 -mavx2'
  jq '.processors[].winner.project.probes = ["have.c"]' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild exec -- sh -c './configure && make'
  built_by_clang main.o

  mv configure prepare && rm config.mk
  jq '.processors[].settings.configure = "./prepare"' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild exec -- ./prepare
  test -s config.mk
}

case_old_objects_are_rebuilt() {
  plain_project
  make -s
  touch -d '+1 day' main.o app
  attempt ok "$CLANG"
  built_by_clang "$TREE/main.o"
}

case_build_that_keeps_an_old_object_is_rejected() {
  plain_project '{build: "sh build.sh"}'
  echo 'int other(void) { return 1; }' >other.c
  gcc -c other.c
  printf 'gcc -c main.c\ngcc --version | grep -q clang || gcc -c other.c\ngcc main.o other.o -o app\n' >build.sh
  attempt build-failed "$CLANG"
  said 'kept an old other.o'
}

case_absolute_compiler_in_makefile_or_environment() {
  plain_project
  makefile "CC = $(command -v gcc) -DEXTRA"
  attempt ok "$CLANG"
  built_by_clang "$TREE/main.o"

  sed -i '/^CC =/d' Makefile
  CC=$(command -v gcc) attempt ok "$CLANG"
  built_by_clang "$TREE/main.o"

  settings "{build: \"make CC=$(command -v gcc)\"}"
  attempt ok "$CLANG"
  built_by_clang "$TREE/main.o"
}

case_unreachable_compiler_is_reported() {
  plain_project "{build: \"$(command -v gcc) main.c -o app\"}"
  expect 1 autobuild tune
  said 'no compilation was seen'
  [[ ! -e autobuild.lock.json ]]
}

case_ccache_in_either_order() {
  needs ccache
  plain_project
  mkdir "$SCRATCH/masks" && ln -s "$(command -v ccache)" "$SCRATCH/masks/gcc"
  for line in 'CC = ccache gcc' "CC = $(command -v ccache) gcc" "export PATH := $SCRATCH/masks:\$(PATH)" ''; do
    makefile "$line"
    PATH=$SCRATCH/masks:$PATH attempt ok "$GCC" unroll=on
    [[ $(switches "$TREE/main.o") == *-funroll-loops* ]]
    PATH=$SCRATCH/masks:$PATH attempt ok "$GCC"
    [[ $(switches "$TREE/main.o") != *-funroll-loops* ]]
  done
}

case_archives_and_linkers_under_lto() {
  echo 'int answer(void) { return 42; }' >lib.c
  program <<<'int answer(void); printf("%d\n", answer());'
  settings
  for archiver in ar gcc-ar; do
    makefile 'MORE = lib.a' 'LIBS = -fuse-ld=lld' 'all: app' 'lib.a: lib.o' $'\t'"$archiver rc \$@ \$^ && ranlib \$@"
    for toolchain in "$GCC" "$CLANG"; do
      attempt ok "$toolchain" lto=on
      not grep -qw answer <(nm "$TREE/app")
    done
  done
}

case_make_that_exits_0_after_a_failure() {
  plain_project
  printf 'all:\n\tgcc -O2 main.c -o app; echo finished\n' >Makefile
  make -s
  printf '#ifdef __clang__\n#error not for clang\n#endif\n' >>main.c
  attempt build-failed "$CLANG"
  said 'compiler failed to make app'
  echo 'not C' >>main.c
  expect 1 autobuild tune
  said 'compiler failed to make app'
}

case_makefile_that_builds_only_in_order() {
  printf 'module m\ninteger, parameter :: n = 42\nend module\n' >m.f90
  printf 'use m\nprint "(i0)", n\nend\n' >main.f90
  printf 'app: m.o main.o\n\tgfortran $^ -o $@\nm.o:\n\tsleep 0.5; gfortran -c m.f90\nmain.o:\n\tgfortran -c main.f90\n' >Makefile
  settings
  attempt ok "$GCC"
}

case_flang_gets_only_what_it_accepts() {
  needs flang-new-19
  printf 'print "(i0)", 42\nend\n' >main.f90
  printf 'app:\n\tgfortran -O2 -Wall -ffree-line-length-none -funroll-loops main.f90 -o app\n' >Makefile
  settings
  attempt ok "$CLANG" target=host lto=on
  expect 0 autobuild recommend --top 1000 --json
  json '[.picks[].configuration | select(.toolchain == "clang-19") | .options] | any(.lto) and all(.pgo == null and .unroll != "on")'
  json '[.picks[].configuration | select(.toolchain != "clang-19") | .options] | any(.pgo) and any(.unroll == "on")'
  printf 'c     Fixed form.\n      print "(i0)", 42\n      end\n' >old.f
  printf 'app:\n\tgfortran -O2 -ffile-prefix-map=a=b -x f77-cpp-input -c old.f && gfortran old.o -o app\n' >Makefile
  attempt ok "$CLANG"
  sed -i 's/-O2/& -fstack-protector-strong/' Makefile
  expect 0 autobuild tune --dry-run --json
  json '.dropped["clang-19"] | contains("no stack protector")'
}

case_target_is_explicit() {
  plain_project
  expect 0 autobuild recommend --top 1000 --json
  json '[.picks[] | select(.configuration.options.target) | .flags.c] | length > 0 and all(test("-march=") and (test("native") | not))'
  makefile 'CFLAGS += -march=native'
  expect 0 autobuild recommend --top 1000 --json
  json '[.picks[].flags.c] | length > 0 and all(test("-march=") and (test("native") | not))'
  settings '{target: "x86-64-v2", flags: {always: ["-DALWAYS"], never: ["-flto"]}}'
  expect 0 autobuild recommend --top 1000 --json
  json '[.picks[].flags.c] | length > 0 and all(test("-march=x86-64-v2") and (test("-flto") | not))'
  program <<<$'#if defined __clang__ && !defined ALWAYS\n#error\n#endif\nputs("ok");'
  attempt ok "$CLANG" target=host
}

case_beneath_mpi_and_cray_wrappers() {
  mkdir "$SCRATCH/site"
  printf '#!/bin/sh\nexec gcc -DSITE=1 "$@"\n' >"$SCRATCH/site/cc"
  printf '#!/bin/sh\nreal=${MPICH_CC:-%s}\n[ "$1" = -show ] && exec echo "$real -DSITE=1"\nexec "$real" -DSITE=1 "$@"\n' \
    "$(command -v gcc)" >"$SCRATCH/site/mpicc"
  chmod +x "$SCRATCH"/site/*
  program <<<'printf("%d\n", SITE);'
  settings
  for wrapper in cc mpicc; do
    makefile "CC = $wrapper"
    PATH=$SCRATCH/site:$PATH attempt ok "$CLANG"
    built_by_clang "$TREE/main.o"
  done
}

case_toolchain_that_cannot_build_is_dropped_once() {
  needs mpif90 flang-new-19
  printf 'use mpi\nprint "(i0)", MPI_VERSION\nend\n' >main.f90
  printf 'app:\n\tmpif90 -O2 main.f90 -o app\n' >Makefile
  settings "{compilers: [\"$CLANG\"]}"
  expect 0 autobuild tune --trials 5 --json
  json '(.trials | length < 5 and all(.status == "build-failed")) and (.dropped["clang-19"] | test("mpi")) and .status == "no-gain"'
}
