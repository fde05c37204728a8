# shellcheck shell=bash

# only_clang CODE [OTHERWISE]: lines of C.
only_clang() { printf '%s\n' '#ifdef __clang__' "$1" '#else' "${2:-}" '#endif'; }

case_wrong_candidate_never_wins() {
  only_clang 'puts("checksum 7");' 'puts("checksum 9");' | clang_wins
  expect 0 autobuild tune --trials 2
  said '^Most trials failed'
  said 'wrong-output: stdout line 1: expected "checksum 9", got "checksum 7"'
  said 'autobuild replay 1'
  json '.processors[].winner == null' autobuild.lock.json
  grep -q 'checksum 7' .autobuild/logs/trial-01.log
  expect 1 autobuild replay 1
  said 'checksum 7'
}

case_candidate_that_is_wrong_now_and_then_never_wins() {
  only_clang "FILE* f = fopen(\"$SHARED/runs\", \"a\"); fputc('x', f); if (ftell(f) == 12) puts(\"oops\");" | clang_wins '{writable: [env.SHARED]}'
  expect 0 autobuild tune --trials 1 --json
  json '.status == "no-gain" and .trials[0].status == "wrong-output"'
}

case_each_kind_of_failure_has_its_status() {
  plain_project '{timeout: "3s"}'
  for failure in 'crashed abort();' 'crashed exit(3);' 'timeout pause();' 'wrong-output fputs("careful", stderr);' \
    'wrong-output fclose(fopen("extra", "w"));' 'build-failed nonsense'; do
    { echo 'puts("42");' && only_clang "${failure#* }"; } | program
    attempt "${failure%% *}" "$CLANG"
  done
}

case_candidate_that_floods_the_disk() {
  plain_project '{timeout: "2m"}'
  { echo 'puts("42");' && only_clang 'static char block[1 << 20]; for (;;) fwrite(block, 1, sizeof block, stdout);'; } | program
  attempt wrong-output "$CLANG"
  said 'stdout grew past the limit of 1 GiB'
  (($(du -sm "$XDG_CACHE_HOME" | cut -f1) < 100))
}

case_written_files_are_output() {
  plain_project
  { echo 'FILE* f = fopen("out.dat", "w");' && only_clang 'fputs("NOT PASSED", f);' 'fputs("PASSED", f);'; } | program
  echo PASSED >out.dat
  attempt wrong-output "$CLANG"
  said 'out.dat line 1'

  settings '{verify: {files: ["out.dat"]}}'
  only_clang '' 'fputs("PASSED\n", fopen("out.dat", "w"));' | program
  attempt wrong-output "$CLANG"
  said 'out.dat was not written'

  settings '{verify: {files: ["other.dat"]}}'
  expect 2 autobuild tune
  said 'verify.files.*other.dat'
}

case_every_run_finds_the_same_tree() {
  plain_project '{run: "./app && cat input && echo more >> input && mkdir cache && rm gone app"}'
  echo first | tee input >gone
  attempt ok "$CLANG"
  [[ $(cat input) == first ]]
  settings '{run: "./app && echo more >> input", data: ["input"]}'
  expect 1 autobuild tune
  said 'cannot create input'
  [[ $(cat input) == first ]]
}

case_coarse_timings_are_masked_and_results_are_not() {
  plain_project
  body() {
    echo 'struct timespec a, b; clock_gettime(CLOCK_MONOTONIC, &a);'
    only_clang 'usleep(1000);' 'usleep(300000);'
    echo 'clock_gettime(CLOCK_MONOTONIC, &b); time_t now = time(0); printf("Started %s", ctime(&now));'
    printf '%s\n' 'printf("solve: %.1f s\n", b.tv_sec - a.tv_sec + (b.tv_nsec - a.tv_nsec) * 1e-9);'
    only_clang "puts(\"time = $1 s\");" 'puts("time = 0.3 s");'
  }
  body 0.3 | program
  attempt ok "$CLANG"
  expect 0 autobuild tune --trials 1 --budget 40s --compilers "$GCC"
  said 'stdout: solve: \[0\.[0-9] s\]'
  not said 'time = \['
  body 0.1 | program
  attempt wrong-output "$CLANG"
}

case_tolerance_and_ignored_lines() {
  plain_project
  only_clang 'puts("energy 1.0000001e3\nBuilt by clang");' 'puts("energy 1000.0\nBuilt by gcc");' | program
  settings '{verify: {ignore: ["^Built by"]}}'
  attempt wrong-output "$CLANG"
  settings '{verify: {ignore: ["^Built by"], tolerance: {relative: 1e-6}}}'
  attempt ok "$CLANG"
  settings '{verify: {ignore: ["^Built by"], tolerance: {absolute: 1e-6}}}'
  attempt wrong-output "$CLANG"
}

case_checker_replaces_the_comparison() {
  plain_project '{verify: {command: "grep -q PASSED"}}'
  only_clang 'puts("PASSED by clang");' 'printf("PASSED %d\n", getpid());' | program
  attempt ok "$CLANG"
  only_clang 'puts("failed");' 'puts("PASSED");' | program
  attempt wrong-output "$CLANG"
  settings '{verify: {command: "false"}}'
  expect 1 autobuild tune
  said 'own build, the checker false'
}

case_baseline_that_disagrees_with_itself() {
  plain_project
  program <<<'printf("sum %.12f\n", 1 + getpid() % 997 * 1e-12);'
  expect 1 autobuild tune
  said 'disagrees with itself'
  tolerance=$(grep -oP -- '--tolerance \K\S+' "$ERR")
  expect 0 autobuild tune --trials 1 --tolerance "$(jq -n "$tolerance * 10")"
}

case_nothing_to_compare() {
  plain_project
  program <<<'printf("Elapsed time: %ld us\n", (long)clock());'
  expect 2 autobuild tune
  said 'nothing to compare.*Elapsed'
  said '"verify"'
  expect 0 autobuild tune --trials 1 --unverified
  json '.processors[].verified == false' autobuild.lock.json
}

case_contraction_beyond_the_tolerance_is_turned_off_within_one_trial() {
  needs_isa fma
  clang_wins '{target: "x86-64-v3", verify: {tolerance: 1e-20}}' <<<'volatile double v = 0.1; double x = v; printf("%a\n", x * 10 - 1);'
  expect 0 autobuild tune --trials 1 --json
  json '(.trials | length) == 1 and .winner.options.contract == "off" and (.winner.flags.c | test("-ffp-contract=off"))'
}
