# shellcheck shell=bash disable=SC2016
# Builds in which a hot file has another compiler than the rest.

# a.c is quick under GCC and b.c under Clang. The other compiler takes five times as long over each.
two_hot_files() {
  spend_header
  echo 'int a(int), b(int);' >shared.h
  for file in 'a ifdef' 'b ifndef'; do
    printf '%s\n' '#include "shared.h"' '#include "spend.h"' "#${file#* } __clang__" 'enum { cost = 500000 };' '#else' 'enum { cost = 100000 };' '#endif' \
      "int ${file% *}(int x) { SPEND(cost); return x + 1; }" >"${file% *}.c"
  done
  printf '%s\n' '#include <stdio.h>' '#include "shared.h"' 'int main(void) { printf("sum %d\n", a(b(40))); }' >main.c
  makefile 'MORE = a.o b.o'
  settings "{budget: \"100s\", compilers: [\"$GCC\", \"$CLANG\"]}"
}

each_file_has_its_compiler() {
  not built_by_clang a.o
  built_by_clang b.o
  [[ $(./app) == 'sum 42' ]]
}

case_each_hot_file_gets_its_compiler_in_the_lock_exec_and_an_export() {
  needs chromium
  two_hot_files
  expect 0 autobuild tune --trials 8 --json
  json '.winner.flags.second_compiler.files | length == 1'
  json '[.functions[] | select(.name == "b") | .seconds_after < .seconds_before / 2] == [true]'
  autobuild report --output "$SCRATCH/report.html"
  timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$SCRATCH/browser" --dump-dom "file://$SCRATCH/report.html" >"$OUT" 2>"$ERR"
  said '<tr><td><code>b</code></td><td class="figure">0\.[0-9]+ s</td><td class="figure">0\.[0-9]+ s</td>'

  autobuild exec -- make
  each_file_has_its_compiler
  make clean
  autobuild export --format make --output tuned.mk
  make -f Makefile -f tuned.mk
  each_file_has_its_compiler

  # Once a header tells the compilers apart, all files have one compiler again.
  make clean
  printf '%s\n' '#ifdef __clang__' 'typedef long wide;' '#else' 'typedef int wide;' '#endif' >>shared.h
  expect 0 autobuild exec -- make
  said 'cannot have another compiler than the rest: shared.h reads differently'
  [[ $(readelf -p .comment a.o) == "$(readelf -p .comment b.o)" ]]
}
