# shellcheck shell=bash disable=SC2016

# A program that needs OpenMP, a shared library, and an option that is off by default.
library_sources() {
  echo 'int answer(void) { int sum = 0; _Pragma("omp parallel for reduction(+:sum)") for (int i = 0; i < 7; ++i) sum += 6; return sum; }' >lib.c
  program <<<$'int answer(void);\n#ifdef LOUD\nputs("loud");\n#endif\nprintf("%d\\n", answer());'
}

cmake_project() {
  library_sources
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(example C)
option(LOUD "" OFF)
find_package(OpenMP REQUIRED)
add_library(answer SHARED lib.c)
target_link_libraries(answer OpenMP::OpenMP_C)
add_executable(app main.c)
target_link_libraries(app answer)
target_compile_definitions(app PRIVATE $<$<BOOL:${LOUD}>:LOUD>)
file(WRITE ${PROJECT_SOURCE_DIR}/generated.h "")
END
  settings '{run: "./build/app"}'
}

case_cmake_is_configured_for_each_toolchain() {
  cmake_project
  before=$(fingerprint)
  attempt ok "$CLANG" lto=on
  grep -q libomp <(ldd "$TREE/build/libanswer.so")
  grep -q 'CMAKE_BUILD_TYPE:STRING=Release' "$TREE/build/CMakeCache.txt"
  [[ $(fingerprint) == "$before" ]]
}

case_configured_cmake_folder_keeps_its_options() {
  cmake_project
  cmake -B out/fast -G Ninja -DLOUD=ON -DCMAKE_BUILD_TYPE=Debug >/dev/null && cmake --build out/fast >/dev/null
  settings '{run: "cd out/fast && ./app"}'
  before=$(fingerprint)
  attempt ok "$CLANG" pgo=on
  [[ $("$TREE/out/fast/app") == $'loud\n42' && -f $TREE/out/fast/build.ninja ]]
  # Behind the prefix, the program's run path leads to the trial's library, and not to the user's.
  sh -c "$(jq -r .prefix "$OUT") sh -c 'cat \$(ldd out/fast/app | grep -o \"/.*libanswer.so\")'" | cmp - "$TREE/out/fast/libanswer.so"
  [[ $(fingerprint) == "$before" ]]
}

case_cmake_toolchain_file_with_an_absolute_compiler() {
  cmake_project
  echo "set(CMAKE_C_COMPILER $(command -v gcc))" >site.cmake
  settings '{run: "./build/app", configure: "cmake -B build --toolchain site.cmake -DCMAKE_C_FLAGS=-g"}'
  attempt ok "$GCC" unroll=on pgo=on
  [[ $(switches "$TREE/build/CMakeFiles/app.dir/main.c.o") == *-O3*-funroll-loops* ]]
}

case_cmake_folder_outlives_exec() {
  cmake_project
  lock "$CLANG" '-O3 -flto'
  jq '.processors[].winner.flags.link = "-fuse-ld=lld"' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild exec -- cmake -B build -DCMAKE_BUILD_TYPE=Release
  not said warning
  expect 0 autobuild exec -- cmake --build build
  not said warning
  built_by_clang build/app
  expect 0 autobuild clean
  echo >>lib.c
  expect 0 cmake --build build
  [[ $(build/app) == 42 ]]
  expect 0 autobuild exec -- cmake --build build
  said '1 file was built another way.*--target clean'
}

case_next_command_takes_over_a_configured_cmake_folder() {
  clang_wins '{run: "./build/app"}' <<<$'#ifndef LOUD\n#error\n#endif'
  printf 'cmake_minimum_required(VERSION 3.16)\nproject(example C)\nadd_executable(app main.c)\nadd_definitions(${EXTRA})\n' >CMakeLists.txt
  rm Makefile
  cmake -B build -DEXTRA=-DLOUD >/dev/null && cmake --build build >/dev/null
  expect 0 autobuild tune --trials 1 --json
  next=$(jq -r .next "$OUT")
  expect 0 autobuild exec -- cmake --build build
  said 'built another way'
  expect 0 sh -c "$next"
  not said warning
  [[ $(build/app) == *'cost 5.0'* ]]
}

case_autotools_with_libtool() {
  needs autoreconf automake libtoolize
  library_sources
  printf '%s\n' 'AC_INIT([example], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC AC_OPENMP LT_INIT \
    'AC_ARG_ENABLE([loud], [], [AC_DEFINE([LOUD])])' 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
  printf '%s\n' 'AM_CFLAGS = $(OPENMP_CFLAGS)' 'lib_LTLIBRARIES = libanswer.la' 'libanswer_la_SOURCES = lib.c' \
    'bin_PROGRAMS = app' 'app_SOURCES = main.c' 'app_LDADD = libanswer.la' >Makefile.am
  { autoreconf -i && ./configure --enable-loud && make; } >/dev/null 2>&1
  settings
  before=$(fingerprint)
  attempt ok "$CLANG" lto=on
  not grep -qE 'missing|--recheck' <(grep -v '^checking' "$(jq -r .log "$OUT")")
  [[ $("$TREE/app") == $'loud\n42' ]]
  built_by_clang "$TREE/.libs/libanswer.so"
  [[ $(fingerprint) == "$before" ]]
}

case_meson() {
  needs meson
  library_sources
  printf '%s\n' "project('example', 'c')" "answer = shared_library('answer', 'lib.c', c_args: '-fopenmp', link_args: '-fopenmp')" \
    "executable('app', 'main.c', link_with: answer, c_args: get_option('loud') ? ['-DLOUD'] : [])" >meson.build
  echo "option('loud', type: 'boolean', value: false)" >meson_options.txt
  meson setup builddir -Dloud=true >/dev/null && meson compile -C builddir >/dev/null
  settings '{run: "builddir/app"}'
  before=$(fingerprint)
  attempt ok "$CLANG" lto=on pgo=on
  [[ $("$TREE/builddir/app") == $'loud\n42' ]]
  built_by_clang "$TREE/builddir/app"
  [[ $(fingerprint) == "$before" ]]
}

case_any_other_build_is_one_command() {
  printf '#include <cstdio>\nint main() { std::puts("42"); }\n' >main.cpp
  expect 2 autobuild tune --run ./app
  said '"build"'
  settings '{build: "c++ -O1 main.cpp -o app"}'
  attempt ok "$CLANG" pgo=on lto=on polly=on
  built_by_clang "$TREE/app"
}

case_includes_are_checked_for_direction() {
  mkdir low high
  echo 'set(layers low high)' >CMakeLists.txt
  echo '#include "low/a.hpp"' >high/b.hpp
  expect 0 "$SOURCE/scripts/check-layers" .
  echo '#include "high/b.hpp"' >low/a.hpp
  expect 1 "$SOURCE/scripts/check-layers" .
}

case_cmake_preset_with_a_multi_config_generator() {
  cmake_project
  jq -n '{version: 3, configurePresets: [{name: "quiet", binaryDir: "out/quiet"},
    {name: "loud", generator: "Ninja Multi-Config", binaryDir: "${sourceDir}/out/${presetName}", cacheVariables: {LOUD: true}}]}' >CMakePresets.json
  settings '{run: "out/loud/Release/app"}'
  before=$(fingerprint)
  attempt ok "$GCC" pgo=on
  [[ $(LD_LIBRARY_PATH=$TREE/out/loud/Release "$TREE/out/loud/Release/app") == $'loud\n42' ]]
  [[ $(fingerprint) == "$before" ]]
  expect 2 autobuild tune --preset absent
  said 'it has quiet, loud'
  echo '{"configurePresets": [' >CMakePresets.json
  expect 2 autobuild tune --preset loud
  said 'CMakePresets.json: .*line'
  settings '{run: "build/app"}'
  attempt ok "$GCC"
}

case_fpm() {
  PATH=$PATH:$BUILD/tools/bin
  needs fpm
  mkdir app src
  echo 'name = "heat"' >fpm.toml
  cp "$SOURCE/examples/heat/main.f90" app
  cp "$SOURCE/examples/heat/plate.f90" src
  settings '{run: "fpm run --profile release"}'
  before=$(fingerprint)
  attempt ok "$GCC" lto=on pgo=on
  [[ $(fingerprint) == "$before" ]]
  settings "{run: \"fpm run --profile release\", compilers: [\"$CLANG\"], verify: {tolerance: 1e-6}}"
  attempt ok "$CLANG" lto=on
  lock "$GCC" '-O3 -fpeel-loops -g'
  jq '.processors[].winner.flags |= (.fortran = .c)' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild exec -- fpm build --profile release
  [[ $(switches build/*/heat/src_plate.f90.o) == *-fpeel-loops* ]]
}
