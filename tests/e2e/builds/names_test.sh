# shellcheck shell=bash disable=SC2016
# Users' text stays text. Seeded names with awkward characters go through tuning, `exec`, each export and the report.

# shellcheck source=shipped_builds.sh
source "$SOURCE/tests/e2e/builds/shipped_builds.sh"

# odd_name SEED [PIECE...]: the pieces in a seeded order. Were any of it run, a file "ran" would appear in $SHARED.
odd_name() {
  printf '%s\n' "${@:2}" | awk "BEGIN { srand($1) } { print rand(), \$0 }" | sort | cut -d' ' -f2- | tr -d '\n' | sed 's/^/n/; s/$/e/'
}
COMMON=(' ' "'" ',' % %p é 字 '&' '~')
SHELL_TEXT=('"' '#' '$x' '`mark`' '$(mark)' '$(shell mark)' '*' '(' '=')

# Moves the project, and all of autobuild's folders, to places with this name. The workspace can hold no "%".
move_to() {
  local cache=$SCRATCH/${1//%/}/cache
  mkdir -p "$SCRATCH/bin" "$SCRATCH/$1/tmp" "$cache/autobuild"
  printf '#!/bin/sh\ntouch "$SHARED/ran"\n' >"$SCRATCH/bin/mark" && chmod +x "$SCRATCH/bin/mark"
  ln -s "$BUILD/tests/wrappers" "$cache/autobuild/wrappers"
  export PATH=$SCRATCH/bin:$PATH XDG_CACHE_HOME=$cache XDG_DATA_HOME=$SCRATCH/$1/data TMPDIR=$SCRATCH/$1/tmp
  mkdir "$SCRATCH/$1/$1" && cd "$SCRATCH/$1/$1" || return
}

nothing_ran() { [[ ! -e $SHARED/ran ]]; }

# Two partitions make GCC's LTO write a makefile.
sources() {
  echo 'int hot(int n) { int sum = 0; for (int i = 0; i < n; ++i) sum += i % 7 ? i : 3; return sum; }' >"$1.c"
  program <<<'int hot(int); printf("%d\n", hot(1000 * argc));'
}

# The folder's name and the hot file's reach the compiler in absolute paths.
by_make() {
  NAME=$(odd_name "$1" "${COMMON[@]}" "${SHELL_TEXT[@]}")
  move_to "$NAME"
  sources "$NAME"
  printf '%s\n' 'app: main.c' $'\tgcc -O2 -g -MMD -c "$$PWD"/n*e.c -o hot.o' $'\tgcc -O2 main.c hot.o -o "$$PWD/app"' >Makefile
  settings "$3"
  win "$2"
  expect 0 autobuild report --output report.html
  each_way nothing_ran exec make shell
}

case_make_and_gcc() { by_make 1 "$(configuration "$GCC" lto=on pgo=on)" '{flags: {always: ["-flto-partition=max"]}}'; }

case_make_and_clang() { by_make 2 "$(configuration "$CLANG" lto=thin pgo=on)" '{}'; }

# CMake itself cannot work in a folder whose name holds a double quote or a "#".
case_cmake() {
  move_to "$(odd_name 3 "${COMMON[@]}" '$x' '`mark`')"
  sources hot
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(example C)' 'add_executable(app main.c hot.c)' \
    'add_custom_command(TARGET app POST_BUILD COMMAND ${CMAKE_COMMAND} -E true)' >CMakeLists.txt
  settings '{run: "build/app"}'
  win "$(configuration "$GCC" lto=on pgo=on)" build/app
  each_way nothing_ran exec cmake shell
}

case_meson() {
  needs meson
  move_to "$(odd_name 4 "${COMMON[@]}" "${SHELL_TEXT[@]}")"
  sources hot
  printf '%s\n' "project('example', 'c')" "executable('app', 'main.c', 'hot.c')" >meson.build
  settings '{run: "build/app"}'
  win "$(configuration "$CLANG" pgo=on)" build/app
  each_way nothing_ran exec meson
}

case_a_name_that_a_tool_cannot_take_is_named() {
  mkdir a:b && cd a:b || return
  plain_project
  lock "$GCC" -O3
  expect 0 autobuild export --format make --output tuned
  expect 2 make -f Makefile -f tuned
  said 'a:b.* cannot go on PATH'
  XDG_CACHE_HOME=$SCRATCH/100%p attempt build-failed "$GCC" pgo=on
  said 'cannot write a profile where the path holds'
}
