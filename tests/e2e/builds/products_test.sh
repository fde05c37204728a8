# shellcheck shell=bash disable=SC2016
# A project builds more than the timed program. These cases follow bug reports about other tools that stand
# between a build and its compiler.

# shellcheck source=shipped_builds.sh
source "$SOURCE/tests/e2e/builds/shipped_builds.sh"

# main.c prints what walk.c computes, and which instruction set walk.c was compiled for.
two_files() {
  cat >walk.c <<'END'
#ifdef __AVX2__
#include "wide.h"
#else
#define WIDTH 128
#endif
int width(void) { return WIDTH; }
unsigned twice(unsigned x) { return 2 * x; }
unsigned walk(unsigned x) { for (unsigned i = 0; i < 999; ++i) x = x % 16 ? x * 5 + i : x / 3; return x; }
END
  echo '#define WIDTH 256' >wide.h
  program <<<'unsigned walk(unsigned), twice(unsigned); int width(void);
              argc > 1 ? printf("%d\n", width()) : printf("%u\n", walk(twice(argc)));'
  settings "$@"
}

edit_the_wide_header() { sed -i s/256/512/ wide.h && touch -d '+2 seconds' wide.h; }
used_lto() { not grep -qw twice <(nm "$1"); }

side_outputs_are_in_place() {
  ls walk.d walk.i walk.su objects/main.d objects/main.dwo >/dev/null
  grep -q 'DW_AT_dwo_name.* objects/main.dwo' <(readelf -wiN objects/main.o)
  grep -q 'text\.hot' walk.s
  not grep -q "$SCRATCH/tmp" app
  edit_the_wide_header
  sh -c "$AGAIN"
  [[ $(./app width) == 512 ]]
}

case_side_outputs_keep_their_places_under_a_profile() {
  needs_isa avx2
  two_files
  cat >Makefile <<'END'
app: walk.o objects/main.o
	gcc $^ -o $@
walk.o: walk.c
	gcc -O2 -MMD -save-temps -fstack-usage -c $<
objects/main.o: main.c
	mkdir -p objects && gcc -O2 -g -gsplit-dwarf -MMD -c $< -o $@
-include walk.d
END
  win "$(configuration "$GCC" target=host pgo=on lto=on)"
  each_way side_outputs_are_in_place exec make
}

case_preprocessing_sees_the_target_unless_it_is_a_feature_test() {
  needs_isa avx2
  two_files
  makefile 'MORE = walk.o' 'all: app' 'walk.d: walk.c' $'\t$(CC) $(CFLAGS) -MM $< >$@' 'include walk.d' \
    'main.o: found' 'found:' $'\techo __AVX2__ >test.c && $(CC) -E test.c >$@ && rm test.c'
  settings '{build: "make 2>/dev/null"}'
  attempt ok "$GCC" target=host
  grep -q wide.h "$TREE/walk.d"
  grep -q __AVX2__ "$TREE/found"
}

others_link_the_archive() {
  local linker
  used_lto app
  for linker in "$GCC" "$CLANG" "$CLANG -fuse-ld=lld" "$GCC -flto"; do
    $linker main.c lib/libwalk.a -o customer
    [[ $(./customer) == "$(./app)" ]]
  done
  # Another version of GCC would stop at these sections.
  not grep -q 'gnu\.lto_' <(readelf -SW lib/libwalk.a)
  not grep -q "$SCRATCH/tmp/autobuild-" app.d
  strip app && ./app
}

archive_links_anywhere() {
  two_files
  makefile 'all: app' 'LIBS = -Llib -Wl,--whole-archive,-lwalk,--no-whole-archive,--dependency-file=app.d' \
    'app: | lib/libwalk.a' 'lib/libwalk.a: walk.o' $'\tmkdir -p lib && ar rcs $@ $^'
  win "$(configuration "$1" lto=on)"
  each_way others_link_the_archive exec "$2"
}

case_an_archive_of_gcc_links_with_any_compiler() { archive_links_anywhere "$GCC" make; }

case_an_archive_of_clang_links_with_any_compiler() { archive_links_anywhere "$CLANG" shell; }

case_objects_that_other_tools_read_keep_their_code() {
  two_files
  echo 'int extra(void) { return 1; }' >extra.c
  printf '%s\n' 'void layout(void) { __asm__ volatile("\n#LAYOUT %c0" ::"i"(sizeof(long))); }' >layout.c
  cp extra.c plain.c && sed -i s/extra/plain/ plain.c
  makefile 'all: app' 'MORE = walk.o joined.o plain.o' 'plain.o: CFLAGS += -fno-lto' 'main.o: layout.s' \
    'joined.o: extra.o' $'\tld -r $^ -o $@' 'layout.s: layout.c' $'\t$(CC) $(CFLAGS) -S $< && grep -q "#LAYOUT 8" $@'
  win "$(configuration "$CLANG" lto=on)"
  used_lto "$SCRATCH/finalist/app"
  grep -qw plain <(nm "$SCRATCH/finalist/app")
  each_way true exec

  makefile 'MORE = walk.o' 'CFLAGS += -gsplit-dwarf'
  expect 0 autobuild tune --dry-run --json
  json '(.withheld.lto[0] | contains("-gsplit-dwarf")) and all(.space[]; has("lto") | not)'
}

case_kernels_for_several_instruction_sets_keep_their_own() {
  needs_isa avx2
  two_files
  printf '%s\n' '#if __AVX2__' '#define NAME avx2' '#elif __SSE4_1__' '#define NAME sse41' '#else' '#define NAME generic' \
    '#endif' 'int NAME(void) { return 1; }' >kernel.c
  makefile 'all: app' 'MORE = walk.o k-sse2.o k-sse4.1.o k-avx2.o' 'k-%.o: kernel.c' $'\t$(CC) $(CFLAGS) -m$* -c $< -o $@'
  attempt ok "$GCC" target=host
  [[ $("$TREE/app" width) == 256 && $(nm "$TREE/app" | grep -cwE 'avx2|sse41|generic') == 3 ]]
}

tests_keep_their_flags() {
  used_lto app
  ./checked
  ./counted && test -s counted-main.gcda -a -s counted-main.gcno
  grep -q '^GNU C.* -O1 .*sanitize' <(strings checked)
  not grep -qE 'march=(znver|skylake|icelake)|profile-use' <(strings checked | grep '^GNU C.*sanitize'; switches counted; switches small.o)
  grep -q 'Linux BPF' <(readelf -h probe.o)
}

case_tests_and_code_for_other_machines_are_left_alone() {
  needs_isa avx2
  two_files '{flags: {allow: ["static"]}}'
  echo 'int probe(void) { return 0; }' >probe.c
  makefile 'all: app checked counted probe.o small.o' 'MORE = walk.o' \
    'checked: main.c walk.o' $'\t$(CC) -O1 -g -fsanitize=address $^ -o $@ && ./$@' \
    'counted: main.c walk.c' $'\t$(CC) -O2 -g --coverage $^ -o $@' \
    'probe.o: probe.c' $'\t'"$CLANG"$' -O2 -target bpf -c $<' 'small.o: probe.c' $'\t$(CC) -O2 -g -m32 -c $< -o $@'
  win "$(configuration "$GCC" target=host lto=on pgo=on static=on)"
  each_way tests_keep_their_flags exec
  not said warning
}

cmake_lists() { printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(example C)' "$@" >CMakeLists.txt; }

case_a_debug_configuration_stays_a_debug_build() {
  two_files '{run: "build/app"}'
  cmake_lists 'add_executable(app main.c walk.c)'
  win "$(configuration "$GCC" lto=on unroll=on)" build/app
  expect 0 autobuild export --format cmake --output tuned
  expect 0 autobuild exec -- sh -c 'cmake -B one -DCMAKE_BUILD_TYPE=Debug && cmake --build one'
  said 'for debugging or testing'
  expect 0 cmake -C tuned -B two -G 'Ninja Multi-Config'
  expect 0 cmake --build two --config Debug
  expect 0 cmake --build two --config Release
  used_lto two/Release/app
  for program in one/app two/Debug/app; do
    [[ $(switches $program) == *' -g'* ]]
    not grep -qE ' -O|unroll|lto' <(switches $program)
  done
}

edit_arrives() {
  local _
  edit_the_wide_header
  for _ in first clean; do
    sh -c "$AGAIN"
    [[ $(build/app width) == 512 ]]
    rm build/CMakeFiles/app.dir/*.o
  done
}

case_a_cache_that_the_project_turns_on_returns_no_stale_object() {
  needs ccache
  needs_isa avx2
  two_files '{run: "build/app"}'
  cmake_lists "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE $(command -v ccache))" 'add_executable(app main.c walk.c)'
  export CCACHE_COMPILERCHECK=none CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
  win "$(configuration "$GCC" target=host)" build/app
  each_way edit_arrives exec cmake
}

inner_projects_are_tuned() { [[ $(build/app width) == 256 ]] && grep -q 'early 256' build/early/libearly.a; }

case_sub_builds_are_tuned() {
  needs_isa avx2
  two_files '{run: "build/app"}'
  mkdir inner early
  mv walk.c wide.h inner
  echo '#ifdef NDEBUG
#error the outer build type has leaked
#endif' >>inner/walk.c
  printf '%s\n' '#ifdef __AVX2__' 'const char* early = "early 256";' '#endif' 'int unused;' >early/early.c
  (cd inner && cmake_lists 'add_library(walk STATIC walk.c)')
  cmake_lists 'include(ExternalProject)' 'file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/early)' \
    'execute_process(COMMAND sh -c "cc -O3 -c ../../early/early.c && ar rc libearly.a early.o" WORKING_DIRECTORY ${CMAKE_BINARY_DIR}/early)' \
    'ExternalProject_Add(inner SOURCE_DIR ${CMAKE_SOURCE_DIR}/inner BINARY_DIR inner INSTALL_COMMAND "" BUILD_BYPRODUCTS inner/libwalk.a)' \
    'add_executable(app main.c)' 'add_dependencies(app inner)' \
    'target_link_libraries(app ${CMAKE_BINARY_DIR}/inner/libwalk.a -Wl,-u,early ${CMAKE_BINARY_DIR}/early/libearly.a)'
  win "$(configuration "$GCC" target=host)" build/app
  each_way inner_projects_are_tuned exec cmake shell
}

case_a_library_beside_the_project_is_tuned_though_it_was_built() {
  needs_isa avx2
  two_files
  mkdir ../common && mv walk.c wide.h ../common
  printf '%s\n' 'CFLAGS = -O2' 'libwalk.a: walk.o' $'\tar rc $@ $^' >../common/Makefile
  makefile 'all: app' 'LIBS = -L../common -lwalk' 'app: | common' 'common:' $'\t$(MAKE) -C ../common'
  make -s
  before=$(cd ../common && fingerprint)
  attempt ok "$GCC" target=host
  [[ $("$TREE/app" width) == 256 && $(cd ../common && fingerprint) == "$before" ]]
}

case_a_generator_runs_on_the_building_machine() {
  needs_isa avx2
  two_files
  echo 'int puts(const char*); const char* text(void); int main(void) { return puts(text()) < 0; }' >table.c
  printf '%s\n' '#ifdef __AVX2__' '#define TEXT "// wide"' '#else' '#define TEXT "// narrow"' '#endif' \
    'const char* text(void) { return TEXT; }' >text.c
  makefile 'all: app' 'MORE = walk.o' 'main.o: table.h' 'table.h: table' $'\t./table >$@' 'table: table.o libtext.a' \
    'libtext.a: text.o' $'\tar rc $@ $^'
  win "$(configuration "$GCC" target=host)"
  each_way true exec
  grep -q wide table.h

  type=$(jq -r '.processors | keys[0] | split("-")[:3] | join("-")' autobuild.lock.json)
  edit_json "$SCRATCH/checkout/autobuild.lock.json" '.processors |= with_entries(.value.processor.isa += " xop sve")'
  fresh_checkout
  expect 2 autobuild exec --processor none -- make
  other=$(sed -E 's/.*known ones are: //' "$ERR")
  edit_json autobuild.lock.json --arg other "$other" '.processors |= with_entries(.key = $other)'
  expect 0 autobuild export --processor "$type" --format make --output tuned
  for build in "autobuild exec --processor $type -- make -B" 'make -B -f Makefile -f tuned'; do
    expect 0 sh -c "$build"
    grep -q narrow table.h
    is_the_finalist
  done
}

case_a_plugin_changes_nothing_in_its_host() {
  echo 'void absent(void); double report(int n) { if (n) absent(); return n * 0.5; }' >plugin.c
  cat >host.c <<'END'
#include <dlfcn.h>
int main(void) { volatile double tiny = 1e-310; return !dlopen("./plugin.so", RTLD_LAZY) || tiny / 2 == 0; }
END
  gcc host.c -o "$SCRATCH/host"
  makefile 'LIBS = -Wl,-z,now' 'all: app' 'plugin.so: plugin.c' $'\t$(CC) $(CFLAGS) -fPIC -shared $< -o $@'
  program <<<'volatile double x = argc; for (int i = 0; i < 9999; ++i) x = x / 3 + rand() % 2; puts("42");'
  settings '{flags: {allow: ["fast-math"]}}'
  win "$(configuration "$GCC" plt=off fast-math=on)"
  expect 0 autobuild exec -- make plugin.so
  "$SCRATCH/host"
}

case_a_library_that_others_use_keeps_its_run_time_and_its_symbols() {
  echo 'int sum(void) { int s = 0; _Pragma("omp parallel for reduction(+:s)") for (int i = 0; i < 7; ++i) s += 6; return s; }' >sum.c
  program <<<'int sum(void); printf("%d\n", sum());'
  settings
  makefile 'all: app' 'CFLAGS += -fopenmp' 'MORE = libsum.a' 'libsum.a: sum.o' $'\tar rc $@ $^'
  expect 0 autobuild tune --dry-run --json
  json ".space | has(\"$CLANG\")"
  printf '%s\n' 'install: libsum.a' $'\tinstall -m 644 $< /usr/local/lib' >>Makefile
  expect 0 autobuild tune --dry-run
  said "$CLANG.*libsum.a would need its OpenMP library"

  printf '%s\n' '#ifndef __clang__' 'int optional(void) { return 1; }' '#endif' 'int sum(void) { return 42; }' >sum.c
  makefile 'all: app libsum.so' 'MORE = sum.o' 'libsum.so: sum.c' $'\t$(CC) $(CFLAGS) -fPIC -shared $< -o $@'
  attempt build-failed "$CLANG"
  said 'libsum.so does not export optional'
}

survives_strip() {
  grep -q bolt_info <(readelf -S app)
  grep -q 'GNU_STACK.* RW ' <(readelf -lW app)
  strip app -o stripped
  [[ $(./stripped) == "$(./app)" ]]
}

case_a_program_that_bolt_laid_out_survives_strip() {
  needs llvm-bolt-19
  two_files '{flags: {allow: ["bolt"]}}'
  makefile 'MORE = walk.o'
  win "$(configuration "$CLANG" lto=on pgo=on bolt=on)"
  each_way survives_strip exec shell
}

case_response_files_of_any_length() {
  two_files
  echo 'typedef int nothing;' >part.c
  deep=$(printf 'folder_%0200d/' 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
  makefile 'all: app' 'MORE = walk.o' 'LIBS = @objects' 'app: | objects' 'objects: part.o' \
    $'\t'"@mkdir -p $deep && cp part.o $deep && yes ${deep}part.o | head -n 800 >\$@"
  ulimit -s 8192
  win "$(configuration "$GCC" unroll=on)"
  each_way true exec make
}

case_exec_builds_again_after_a_change_of_lock() {
  two_files
  printf '%s\n' 'all: app tool' 'app: main.o libwalk.a' $'\tgcc $^ -o $@' 'libwalk.a: walk.o' $'\tar rc $@ $^' 'CFLAGS = -O2 -g' \
    'tool: main.c walk.c' $'\tgcc -O2 -g $^ -o $@' '.SECONDARY:' >Makefile
  lock "$GCC" '-O3 -funroll-loops'
  expect 0 autobuild exec -- make
  lock "$CLANG" -O3
  before=$(stat -c %y tool)
  expect 0 autobuild exec -- make app
  said '1 file was built another way \(tool\)'
  [[ $(stat -c %y tool) == "$before" ]]
  expect 0 autobuild exec -- make
  not said warning
  for file in main.o libwalk.a tool; do built_by_clang $file; done
  expect 0 autobuild exec -- make -q

  edit_json autobuild.lock.json '.processors[].winner = null'
  expect 0 autobuild exec -- make
  not said warning
  for file in app tool; do not built_by_clang $file; done
}

case_ninja_builds_fortran_again_after_a_change_of_lock() {
  needs gfortran
  cp "$SOURCE"/examples/heat/{*.f90,CMakeLists.txt} .
  for flags in -fno-tree-pre -funroll-loops; do
    lock "$GCC" -O3
    edit_json autobuild.lock.json --arg flags "-O3 -g $flags" '.processors[].winner.flags.fortran = $flags'
    expect 0 autobuild exec -- sh -c 'cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && ninja -C build'
    not said warning
    [[ $(strings build/heat | grep -c -- "^GNU Fortran.* $flags") -gt 0 ]]
  done
  not grep -q fno-tree-pre build/heat
}
