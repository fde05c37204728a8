# shellcheck shell=bash disable=SC2016
# The project's own tests, and what a tuning says when it has no winner.

# Each value of BLOCK is cheaper than the last, and `make check` fails from the value that is given.
blocks_project() {
  makefile 'BLOCK = 8' 'all: app' 'check: test.o' $'\t$(CC) -o test test.o && ./test'
  printf '#ifndef BLOCK\n#define BLOCK 8\n#endif\n' >block.h
  program <<<$'#include "block.h"\nprintf("sum 42\\ncost %d.0\\n", 640 / BLOCK);'
  printf '#include "block.h"\nint main(void) { return BLOCK >= %d; }\n' "$1" >test.c
  settings "{metric: {pattern: \"cost (.*)\", better: \"lower\"}, compilers: [\"$GCC\"],
             flags: {try: [\"-DBLOCK=16\", \"-DBLOCK=32\"]}} + ${2:-{\}}"
}

case_the_runner_up_wins_if_the_finalist_fails_the_tests() {
  blocks_project 32 '{verify: {tests: "make check"}}'
  expect 0 autobuild tune --trials 30 --json
  json '.reason == "confirmed" and .winner.options["try:-DBLOCK"] == "-DBLOCK=16"'
  json 'any(.trials[]; .reason // "" | startswith("it fails the project"))'
  sed -i s/32/16/ test.c
  expect 1 autobuild check
  said "fails the project's tests"
}

case_tests_are_suggested_and_bind_only_if_the_baseline_passes() {
  blocks_project 8
  expect 0 autobuild tune --trials 1
  said '"verify": \{"tests": "make check"\}'
  said 'the workload ran [0-9]+% of the code'
  blocks_project 8 '{verify: {tests: "make check"}}'
  attempt ok "$GCC"
  said 'on your own build, so no candidate need pass it'
  blocks_project 8 '{verify: {tests: "mkae check"}}'
  expect 2 autobuild tune
  said 'verify.tests.*not found'
}

case_failed_trials_are_not_called_no_gain() {
  printf '%s\n' '#ifdef __clang__' 'puts("energy 1.0000001");' '#else' 'puts("energy 1.0000002");' '#endif' | clang_wins
  expect 0 autobuild tune --trials 2 --json
  json '.status == "no-gain" and .reason == "most-trials-failed" and (.next | contains("--tolerance 1e-0"))'
}

case_a_few_trials_are_not_called_no_gain() {
  clang_wins "{compilers: [\"$GCC\"]}" </dev/null
  expect 0 autobuild tune --trials 2
  said '^Too few trials to tell: --trials allowed only 2 trials'
  said '^Next: run the same command again without --trials'
  expect 0 autobuild tune --trials 12 --json
  json '.status == "no-gain" and .reason == "none-faster"'
}

case_the_error_of_a_build_is_printed_once() {
  printf '%s\n' '#ifdef __clang__' '#error unmistakable' '#endif' | clang_wins
  echo "\$(info fatal: not a git repository)" >>Makefile
  expect 0 autobuild tune --trials 3
  said '^Most trials failed.*could not be built'
  [[ $(cat "$OUT" "$ERR" | grep -c 'error: unmistakable') == 1 ]]
  sed -i s/ifdef/ifndef/ main.c
  expect 1 autobuild tune
  [[ $(cat "$OUT" "$ERR" | grep -c 'error: #error unmistakable') == 1 ]]
}

case_a_run_that_cannot_be_started_is_no_crash_of_the_trial() {
  # The launcher ends as the confinement does when it fails, but only for a Clang build.
  printf '%s\n' '#!/bin/sh' 'if grep -q "clang version" app; then echo "no room for a view" >&2; exit 125; fi' 'exec "$@"' >launch
  chmod +x launch
  clang_wins '{launcher: "./launch"}' </dev/null
  expect 1 autobuild tune --trials 2
  said 'a run could not be started'
  said 'no room for a view'
  not test -e autobuild.lock.json

  # A program that ends with the same status has crashed.
  printf '%s\n' '#ifdef __clang__' 'return 125;' '#endif' | clang_wins
  expect 0 autobuild tune --trials 2 --json
  json 'any(.trials[]; .reason | contains("exited with status 125"))'
}
