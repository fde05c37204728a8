# shellcheck shell=bash disable=SC2016

# Its cost falls only with the tuned flags, and the hot file's name and both macros hold awkward characters.
awkward_project() {
  mkdir src
  echo 'int hot(int n) { int sum = 0; for (int i = 0; i < n; ++i) sum += i % 7 ? i : 3; return sum; }' >"src/$1"
  cat >main.c <<'END'
#include <stdio.h>
int hot(int);
int main(int argc, char** argv) {
  printf("%s %d\n", TEXT, hot(1000 * argc));
#ifdef FAST
  if (FAST[0] == '$' && FAST[2] == ';' && FAST[3] == '\'') return puts("cost 5") < 0;
#endif
  puts("cost 10");
}
END
  cat >autobuild.json <<'END'
{"run": "./app", "metric": {"pattern": "cost (.*)", "better": "lower"}, "flags": {"allow": ["heap", "bolt"], "always": ["-DFAST=\"$x;'q'\""]}}
END
}

# It honours neither CC nor CFLAGS.
stubborn_makefile() {
  awkward_project "hot \$x;'y'.c"
  cat >Makefile <<'END'
override CC = gcc
app:
	$(CC) -O2 -Werror '-DTEXT="a b;$$x"' -c main.c
	cd src && gcc -O2 -c hot*.c -o hot.o
	$(CC) -O2 main.o src/hot.o -o app
END
}

# win CONFIGURATION: makes it the lock's winner, by a tuning that starts from it and tries nothing else.
win() {
  lock "$(jq -r .toolchain <<<"$1")" -O3
  jq --argjson won "$1" '.processors[].winner += $won' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild tune --trials 1 --json
  json "(.winner | {toolchain, options, files}) == ($1 | {toolchain, options, files})"
}

with_own_flags() { jq --arg file "src/$1" '.files[$file] = {level: "O2"}'; }

# Stand-ins that note each tuned command, without the places of the project and the profile.
# A line is one write, since compilers run side by side.
spy_on_compilers() {
  local name
  mkdir "$SCRATCH/spy"
  for name in "$GCC" "$CLANG"; do
    cat >"$SCRATCH/spy/$name" <<END
#!/bin/sh
case "\$*" in *-DFAST*) printf '%s\n' "\$(printf '[%s]' "\$@")" >>"$SCRATCH/commands" ;; esac
exec $(command -v "$name") "\$@"
END
    chmod +x "$SCRATCH/spy/$name"
  done
  ln -s "$(dirname "$(command -v "$CLANG")")"/llvm-{ar,ranlib}-19 "$SCRATCH/spy"
  PATH=$SCRATCH/spy:$PATH
}

commands() {
  sed -E -e 's#[^=[]*/(autobuild\.profiles/[^/]*|profile)/#PROFILE/#g; s#[^[]*/huge-heap\.o#HEAP#' \
    -e "s#$PWD#ROOT#g" "$SCRATCH/commands" | sort
  rm "$SCRATCH/commands"
}

# same_as_exec FORMAT BUILD_THROUGH_EXEC BUILD_WITH_THE_FILE
same_as_exec() {
  local program
  program=$(jq -r .run autobuild.json)
  expect 0 autobuild export --format "$1" --output tuned
  sed -i '1i /* an edit */' main.c
  cp -r . "$SCRATCH/moved on"
  spy_on_compilers
  expect 0 autobuild exec -- sh -c "$2"
  commands >"$SCRATCH/wanted"
  "$program" >"$SCRATCH/output"
  objcopy -O binary -j .text "$program" "$SCRATCH/code"
  grep -q 'cost 5' "$SCRATCH/output"

  cd "$SCRATCH/moved on" || return
  rm -r autobuild.* .autobuild "$SCRATCH/project" "$XDG_DATA_HOME"
  PATH=${PATH/"$BUILD/bin:"/} expect 0 sh -c "$3"
  commands | diff "$SCRATCH/wanted" -
  "$program" | cmp "$SCRATCH/output" -
  objcopy -O binary -j .text "$program" "$SCRATCH/exported code"
  # An export compiles the huge heap with the winner's compiler, and exec has it from autobuild's own.
  if grep -q HEAP "$SCRATCH/wanted" && built_by_clang "$BUILD/libexec/autobuild/huge-heap.o"; then return; fi
  cmp "$SCRATCH/code" "$SCRATCH/exported code"
}

case_make_include_keeps_file_flags_and_a_gcc_profile() {
  stubborn_makefile
  win "$(configuration "$GCC" pgo=on heap=huge | with_own_flags "hot \$x;'y'.c")"
  same_as_exec make make 'echo "include tuned" >>Makefile && make'
}

case_shell_file_keeps_lto_a_clang_profile_and_bolt() {
  needs llvm-bolt-19
  stubborn_makefile
  win "$(configuration "$CLANG" target=host lto=on pgo=on bolt=on)"
  same_as_exec shell make '. ./tuned && make'
  readelf -S app | grep -q bolt_info
}

cmake_project() {
  awkward_project "hot 'y'.c"
  jq '.run = "build/app"' autobuild.json >edited && mv edited autobuild.json
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(example C)
add_library(hot STATIC "src/hot 'y'.c")
add_executable(app main.c)
target_compile_definitions(app PRIVATE [[TEXT="a b"]])
target_link_libraries(app hot)
END
}

case_cmake_initial_cache() {
  cmake_project
  win "$(configuration "$GCC" pgo=on | with_own_flags "hot 'y'.c")"
  same_as_exec cmake 'cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build' 'cmake -C tuned -B build && cmake --build build'
  cmake -B plain >/dev/null
  expect 1 cmake -C tuned -B plain
  said 'Add --fresh'
}

case_cmake_preset() {
  cmake_project
  echo '{"version": 3, "configurePresets": [{"name": "fast", "generator": "Ninja", "binaryDir": "build", "toolchainFile": "tuned"}]}' >CMakePresets.json
  win "$(configuration "$CLANG" lto=on pgo=on)"
  same_as_exec cmake 'cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && ninja -C build' \
    'cmake --preset fast && touch CMakeLists.txt && ninja -C build'
}

case_meson_native_file() {
  needs meson
  awkward_project "hot \$y.c"
  jq '.run = "build/app" | .env = {MODE: "fast"}' autobuild.json >edited && mv edited autobuild.json
  printf '%s\n' "project('example', 'c')" \
    "executable('app', 'main.c', 'src/hot \$y.c', c_args: '-DTEXT=\"a b;\$x\"')" >meson.build
  win "$(configuration "$CLANG" pgo=on | with_own_flags "hot \$y.c")"
  expect 0 autobuild export --format meson
  said 'cannot set MODE.*none of the gain'
  same_as_exec meson 'meson setup build --buildtype=release && ninja -C build' 'meson setup --native-file tuned build && ninja -C build'
}

case_a_processor_never_gets_an_instruction_that_it_lacks() {
  clang_wins </dev/null
  lock "$CLANG" '-O3 -march=x86-64'
  jq '.processors[] |= (.winner.options.target = "host" | .processor.isa += " xop sve")' autobuild.lock.json >edited
  mv edited autobuild.lock.json
  autobuild export --format make --output tuned.mk
  expect 0 make -f Makefile -f tuned.mk
  said 'lacks.* sve.*as the project would'
  not built_by_clang main.o

  # Naming the processor is building for another machine.
  type=$(autobuild doctor --json | jq -r '.processor.type | split("-")[:3] | join("-")')
  expect 2 autobuild export --format make --processor pentium
  said "known ones are: $type"
  other=$(sed -E 's/.*known ones are: //' "$ERR")
  jq --arg other "$other" '.processors |= with_entries(.key = $other)' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 2 autobuild export --format make
  said 'no entry for this processor type'
  autobuild export --format make --output tuned.mk --processor "$type"
  make -B -f Makefile -f tuned.mk
  built_by_clang main.o
}

case_a_compiler_named_by_its_path_and_the_environment_are_reached() {
  clang_wins </dev/null
  makefile "CC = $(command -v gcc)" 'LIBS = $(shell true)' '%.o: %.c' $'\t$(CC) $(CFLAGS) -c $< && printenv NOTE >note'
  lock "$CLANG" -O3
  jq '.processors[].settings.env.NOTE = " a#b $(c); \"d\u0027"' autobuild.lock.json >edited && mv edited autobuild.lock.json
  autobuild export --format make --output tuned.mk
  autobuild export --format shell --output tuned.sh
  for build in 'make -B -f tuned.mk -f Makefile' '. ./tuned.sh && make -B'; do
    sh -c "$build"
    built_by_clang main.o
    [[ $(cat note) == " a#b \$(c); \"d'" ]]
  done
}

case_tuning_sees_the_own_build_of_a_project_that_uses_its_export() {
  clang_wins </dev/null
  expect 0 autobuild tune --trials 1
  autobuild export --format make --output tuned.mk
  echo 'include tuned.mk' >>Makefile
  expect 0 autobuild check --json
  json '.speedup.estimate > 1.99'
}

case_export_refuses_clearly() {
  clang_wins </dev/null
  expect 2 autobuild export --format make
  said 'no autobuild.lock.json'
  lock "$CLANG" -O3
  expect 2 autobuild export --format scons
  said 'cmake, make, shell, meson'
  expect 2 autobuild export --format make --output Makefile
  said 'is no export'
  sed -i 's/"clang-19"/"clang-3"/' autobuild.lock.json
  autobuild export --format make --output tuned.mk
  expect 2 make -f Makefile -f tuned.mk
  said 'clang-3 is not installed'

  jq '.processors[].winner = null' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild export --format make --output tuned.mk
  said 'no gain'
  make -f Makefile -f tuned.mk
  not built_by_clang main.o
}
