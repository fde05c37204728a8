# shellcheck shell=bash disable=SC2016
# Jobs of which the trials run only a part. The builds differ so much in their work that no noise can hide it.

# A job of about four seconds under GCC, which Clang does in a third of the time. It prints nothing until the end, and
# leaves a mark each time that it gets there. Standard input is more of main, after the last step.
stepping_job() {
  spend_header
  printf '%s\n' '#include "spend.h"' \
    '#ifdef __clang__' 'enum { cost = 3000 };' '#else' 'enum { cost = 9000 };' '#endif' \
    'int step(int x) { SPEND(cost); return x + 1; }' >step.c
  printf '%s\n' '#include <stdio.h>' '#include <stdlib.h>' 'int step(int);' 'int main(void) { int x = 0; for (int i = 0; i < 360; i++) x = step(x);' \
    "$(cat)" "FILE* mark = fopen(\"$SHARED/ends\", \"a\"); fputs(\"end\\n\", mark); printf(\"sum %d\\n\", x); }" >main.c
  makefile 'MORE = step.o'
  settings "{writable: [env.SHARED], budget: \"150s\", compilers: [\"$GCC\", \"$CLANG\"]}"
}

# What the lock's PGO data has counted in step().
trained_counts() {
  "llvm-profdata-${CLANG#clang-}" show --function=step --counts autobuild.profiles/*/*.profdata | grep 'Block counts'
}

case_trials_run_a_part_and_the_finalist_is_confirmed_whole() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  stepping_job </dev/null
  before=$(fingerprint)
  expect 0 autobuild tune --trials 3 --json
  said 'trials run the first'
  json ".winner.toolchain == \"$CLANG\" and .winner.options.pgo == \"on\" and .speedup.low > 1.3 and .part.seconds < 1.5"
  # Besides the runs that the confirmation counts, the training runs and the first leaders went to the end.
  json "($(wc -l <"$SHARED/ends") - (.confirmation | .baseline + .finalist | length) | . >= 3 and . <= 5) and .pairs >= 8"
  trained_counts | grep -qw 360
  json '.functions[0] | .name == "step" and .seconds_after < .seconds_before'
  json 'all(.worth[]; (.factor // .estimate) > 0)'
  [[ $(fingerprint) == "$before" ]]
}

case_pgo_trains_on_the_part_if_the_budget_is_short() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  stepping_job </dev/null
  expect 0 autobuild tune --trials 1 --compilers "$CLANG" --budget 60s
  counts=$(trained_counts)
  not grep -qw 360 <<<"$counts"
}

case_a_finalist_that_goes_wrong_after_the_part_is_not_handed_back() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  stepping_job <<<$'#ifdef __clang__\nx++;\n#endif'
  expect 0 autobuild tune --trials 1 --compilers "$CLANG" --budget 60s --json
  json '.part != null and .winner == null and .trials[0].status == "wrong-output"'
}

case_collect_times_each_hot_function_on_a_part() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  stepping_job </dev/null
  settings "{writable: [env.SHARED], compilers: [\"$CLANG\"], flags: {never: [\"lto\", \"pgo\"]}}"
  expect 0 autobuild collect . --output "$SCRATCH/rows" --configurations 2 --rounds 2
  said 'trials run the first'
  jq -s . "$SCRATCH"/rows/*.jsonl >"$OUT"
  json '(.[0].functions | max_by(.time)) as $hot | $hot.time > 0.7 and $hot.code.depth >= 2 and
        (.[1:] | length == 2 and all(.speedup > 2 and (.functions[] | select(.id == $hot.id) | .time < 0.5 and .code.loops > 0)))'
  json 'all(any(.functions[].code; has("log_remarked_missed")))'
  not grep -qw step "$OUT"
}

case_check_confirms_a_long_job_from_few_whole_runs() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  stepping_job </dev/null
  lock "$CLANG" -O2
  jq --slurpfile settings autobuild.json '.processors[].settings = $settings[0]' autobuild.lock.json >"$OUT"
  cp "$OUT" autobuild.lock.json
  expect 0 autobuild check
  said 'The gain holds: .*from [0-9]+ whole runs and [0-9]+ pairs of its first part'
  (($(wc -l <"$SHARED/ends") <= 10))
}

case_a_long_job_that_prints_its_time_is_confirmed_by_interleaved_pairs() {
  [[ $(uname -m) == x86_64 ]] || skip 'an x86-64 processor'
  stepping_job <<<'printf("took %.3f s\n", (double)clock() / CLOCKS_PER_SEC); printf("sum %d\n", x); return 0;'
  sed -i '1i #include <time.h>' main.c
  settings "{budget: \"60s\", compilers: [\"$CLANG\"], flags: {never: [\"lto\", \"pgo\"]}}"
  expect 0 autobuild tune --trials 1 --json
  said 'trials run the first'
  grep -q 'take short turns' "$ERR" || skip 'a machine with a free core'
  json '.speedup.estimate > 2 and .confirmation.interleaved and (.confirmation.finalist | length) <= 6 and .pairs >= 8'
  expect 0 autobuild check
  said 'The gain holds: .*from [0-9]+ whole runs and [0-9]+ pairs of its first part'
}
