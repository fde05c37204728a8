#!/usr/bin/env bash
# run.sh [BENCHMARK...]: the figures in docs/figures.md. Needs `scripts/setup --tests` and a quiet machine.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATH="$top/build/bin:$PATH"

# compare NAME COMMAND COMMAND: their medians, in one run of hyperfine.
compare() {
  hyperfine -N --warmup 20 --runs 500 --export-json "$scratch/times.json" "$2" "$3" >/dev/null 2>&1
  jq -r --arg name "$1" 'def ms: . * 1e5 | round / 100; [.results[].median] |
    "\($name): \(.[0] | ms) ms against \(.[1] | ms) ms, \(.[0] - .[1] | ms) ms more, \(.[0] / .[1] * 100 | round / 100) times"' "$scratch/times.json"
}

median_seconds() { hyperfine --runs 5 --export-json /dev/fd/3 "$@" 3>&1 >/dev/null 2>&1 | jq '.results[0].median'; }

# A project that, on this machine, builds in a second and runs in half a second.
calibrated_project() {
  cp "$top/tests/bench/programs/filter.c" .
  # shellcheck disable=SC2016
  printf 'app: filter.o\n\tgcc -O2 $^ -o $@\nfilter.o: filter.c\n\tsleep $(PAUSE); gcc -O2 -c $<\nPAUSE = 0\n' >Makefile
  echo "PAUSE = $(jq -n "1 - $(median_seconds 'make -B')")" >>Makefile
  local passes=2000
  for _ in 1 2; do passes=$(jq -n "$passes * 0.5 / $(median_seconds "./app $passes") | round"); done
  jq -n --arg run "./app $passes" '{$run}' >autobuild.json
  rm app filter.o
}

bench_simulated() { "$top/build/tests/simulated_noise"; }

bench_simulated_places() { "$top/build/tests/simulated_places"; }

# The same tuning on one core and on two.
bench_places() {
  calibrated_project
  autobuild tune --dry-run >/dev/null 2>&1
  for cores in 0 0,1; do
    rm -rf autobuild.lock.json autobuild.profiles
    taskset -c $cores autobuild tune --budget 90s --json 2>log |
      jq -j --arg cores $cores '"cores \($cores): \(.trials | length) trials, \(.speedup | map_values(. * 100 | round / 100)); "'
    grep -o 'trials run [os].*' log || echo
  done
}

bench_copy() {
  gcc -O2 "$top/tests/bench/programs/filter.c" -o app
  "$top/build/tests/real_noise" app
}

# A job of about a second, confirmed as a long one.
bench_long_copy() {
  gcc -O2 "$top/tests/bench/programs/filter.c" -o app
  "$top/build/tests/real_noise" app "$(jq -n "2000 * 1.05 / $(median_seconds './app 2000') | round")" report
}

bench_budget() {
  calibrated_project
  for seed in 1 2 3; do
    rm -rf "$XDG_CACHE_HOME"
    /usr/bin/time -f %e -o wall autobuild tune --budget 35s --seed "$seed" --json 2>/dev/null |
      jq -r '"budget 35s, run \(.baseline.seconds[1] * 1000 | round) ms: \(.trials | length) trials, \(.status) on \(.pairs) pairs"' | tr '\n' ' '
    echo "in $(cat wall) s"
  done
}

bench_share() {
  calibrated_project
  autobuild tune --budget 1m --json 2>/dev/null |
    jq -r '.seconds | "own share of a \(.total | round) s tuning: \((1 - (.building + .running) / .total) * 1000 | round / 10)%"'
}

bench_wrapper() {
  # The compiler is `true`, so that all of the difference is the wrapper's.
  mkdir -p shims/bin shims/real
  ln -s "$top/build/libexec/autobuild/autobuild-wrapper" shims/bin/gcc
  ln -s /bin/true shims/real/gcc
  printf '%s\0' 'compiler c' /bin/true 'flag c' -O3 'flag c' -flto replaces '-flto -march=*' root "$PWD" record "$PWD/record" >recipe
  local arguments='-O2 -g -Wall -Wextra -DNDEBUG -Iinclude -Isrc -MD -MF a.d -c src/a.c -o a.o'
  AUTOBUILD_RECIPE=$PWD/recipe compare wrapper "shims/bin/gcc $arguments" "/bin/true $arguments"
  test -s record
}

# What confinement adds to a run outside its timed part, and to the time of a run that reads many files.
bench_confinement() {
  cp "$top/tests/bench/programs/filter.c" .
  mkdir inputs && head -c 200M /dev/urandom | split -b 100K - inputs/
  autobuild profile --build 'gcc -O2 filter.c -o app' --run './app 1' --workspace "$scratch/work" >/dev/null 2>&1
  local workspace confine
  workspace=$(echo "$scratch"/work/*)
  mkdir -p "$workspace/layer$PWD"
  confine="$top/build/libexec/autobuild/autobuild-confine $workspace/policy $workspace/layer run"
  compare 'confinement, outside the timed part' "$confine /bin/true" /bin/true
  gcc -O2 filter.c -o app
  local workload prefix
  for workload in './app 2000' 'cat inputs/* | cksum'; do
    for _ in $(seq 30); do
      for prefix in "$confine" env; do
        # shellcheck disable=SC2016
        $prefix bash -c 'start=$EPOCHREALTIME; sh -c "$0" >/dev/null; echo "$EPOCHREALTIME - $start"' "$workload"
      done
    done | awk -v name="$workload" '{ t = $1 - $3; k = NR % 2; if (!(k in least) || t < least[k]) least[k] = t }
      END { printf "confinement, inside %s: %.1f ms against %.1f ms, %.3f times\n", name, 1000 * least[1], 1000 * least[0], least[1] / least[0] }'
  done
}

# The time and the workspace's disk for building and running one candidate, without and with 5 GB of inputs.
bench_inputs() {
  SCRATCH=$(mktemp -d -p "$scratch")
  # shellcheck source=../e2e/helpers.sh
  source "$top/tests/e2e/helpers.sh"
  plain_project '{}'
  local files
  for files in 0 100; do
    mkdir -p inputs && seq "$files" | xargs -r -I{} fallocate -l 50M inputs/{}
    attempt ok "$GCC"
    hyperfine -N --runs 10 --export-json "$SCRATCH/times" 'autobuild replay 1' >/dev/null 2>&1
    echo "inputs, $files files of 50 MiB: $(jq '.results[0].min * 1000 | round' "$SCRATCH/times") ms and $(du -sk "$XDG_CACHE_HOME" | cut -f1) KiB"
  done
  rm -r inputs
}

bench_startup() { compare 'autobuild --help, cmake --version' 'autobuild --help' 'cmake --version'; }

# Each profile-guided build's time on four paths that its workload never ran, over the own build's.
bench_untrained() {
  SCRATCH=$(mktemp -d -p "$scratch")
  # shellcheck source=../e2e/helpers.sh
  source "$top/tests/e2e/helpers.sh"
  cp "$top/tests/bench/programs/untrained.c" main.c
  makefile 'CFLAGS = -O3' && settings && gcc -O3 main.c -o own
  local build path
  for build in "$GCC" "$GCC pgo=on" "$GCC pgo=on lto=on" "$GCC bolt=on" "$CLANG" "$CLANG pgo=on" "$CLANG pgo=on lto=on" "$CLANG pgo=on bolt=on"; do
    # shellcheck disable=SC2086
    attempt ok $build target=host
    printf '%s:' "$build"
    for path in 1 2 3 4; do
      for _ in 1 2 3 4 5; do
        hyperfine -N --runs 1 --export-json /dev/fd/3 "$TREE/app $path" "./own $path" 3>&1 >/dev/null 2>&1 | jq -s '.[-1]'
      done | jq -js '" \((map(.results[0].min) | min) / (map(.results[1].min) | min) * 100 | round / 100)"'
    done
    echo
  done
}

bench_memory() {
  cat >main.c <<'END'
#include <stdio.h>
#include <time.h>
int main(void) {
  static char line[1000];
  for (int i = 0; i < 999; ++i) line[i] = i % 10 ? '0' + i % 7 : ' ';
  for (int i = 0; i < 500000; ++i) puts(line);
  printf("Elapsed time: %ld us\n", (long)clock());
}
END
  autobuild tune --build 'gcc main.c -o app' --run ./app --trials 1 --budget 90s >/dev/null 2>&1 &
  local tuner=$! peak=0 now
  # The kernel's high-water mark for this process alone. Its children's would include the compilers.
  while now=$(awk '/VmHWM/ { print $2 }' "/proc/$tuner/status" 2>/dev/null) && [[ -n $now ]]; do
    peak=$now
    sleep 0.05
  done
  wait "$tuner"
  echo "main process with 500 MB of output: $((peak / 1024)) MB at its peak"
}

# project_of COUNT: that many small sources, of which three do the work.
project_of() {
  mkdir "$1" && cd "$1"
  for ((n = 1; n < $1; ++n)); do
    echo "unsigned f$n(unsigned x, int count) { for (int i = 0; i < count; ++i) x = x % 3 ? x * $n + i : x / 7 + 1; return x; }" >"f$n.c"
  done
  {
    echo '#include <stdio.h>'
    printf 'unsigned f%s(unsigned, int);\n' 1 2 3
    echo 'int main(void) { printf("%u", f1(1, 1 << 20) + f2(2, 1 << 20) + f3(3, 1 << 20)); }'
  } >main.c
  # shellcheck disable=SC2016
  printf 'CC = gcc\nCFLAGS = -O2\napp: $(patsubst %%.c,%%.o,$(wildcard *.c))\n\t$(CC) $^ -o $@\n' >Makefile
  jq -n '{run: "./app", compilers: ["gcc"], flags: {never: ["-flto", "pgo"]}, budget: "1h"}' >autobuild.json
}

bench_partial() { project_of 500 && "$top/build/tests/many_files" partial; }

bench_files() {
  for count in 500 5000; do
    (project_of "$count" && printf '%s files, ' "$count" && "$top/build/tests/many_files" tune)
  done
}

# One program made of two from the corpus: a JPEG encoder that Clang compiles better, and a puzzle solver that GCC does.
bench_two_compilers() {
  sed 's/int main(/int encode(/' "$top/datasets/corpus/stb-jpeg-encode/main.c" >encode.c
  sed 's/int main(/int solve(/' "$top/datasets/corpus/sudoku-counter/main.c" >solve.c
  echo 'int encode(void), solve(void); int main(void) { for (int i = 0; i < 3; ++i) encode(), solve(); }' >main.c
  # shellcheck disable=SC2016
  printf 'CC = gcc\nCFLAGS = -O2\napp: main.o encode.o solve.o\n\t$(CC) $^ -o $@ -lm\n' >Makefile
  autobuild tune --run ./app --budget 2m --json 2>/dev/null | jq -r '"two_compilers: \(.trials | length) trials, \(.winner | {toolchain, options, files})"'
  autobuild exec -- make -s
  local encoder solver flags=(-O3 -march=native -ffp-contract=off -c)
  for encoder in gcc clang-19; do
    for solver in gcc clang-19; do
      "$encoder" "${flags[@]}" encode.c && "$solver" "${flags[@]}" solve.c
      gcc main.c encode.o solve.o -o "hand-$encoder-$solver" -lm
    done
  done
  for _ in $(seq 10); do
    hyperfine -N --runs 1 --export-json times.json ./app ./hand-* >/dev/null 2>&1 && cat times.json
  done | jq -rs '[.[].results[]] | group_by(.command) | map({(.[0].command): (map(.min) | min)}) | add | .["./app"] as $tuned |
    del(.["./app"]) | to_entries[] | "the tuned build has \(.value / $tuned * 100 | round)% of the speed of \(.key)"'
}

bench_ranking() { "$top/build/tests/ranking"; }

# The shipped rows, and ten copies of them under other names.
bench_training() {
  for copies in 1 10; do
    jq -c "range($copies) as \$copy | .program += \"-\(\$copy)\"" "$top"/datasets/measurements/*.jsonl >rows.jsonl
    /usr/bin/time -f "training on $(wc -l <rows.jsonl) lines: %e s, %M KiB" autobuild train --output model.json rows.jsonl >/dev/null
  done
}

# shellcheck source=plans.sh
source "$top/tests/bench/plans.sh"
# shellcheck source=large_jobs.sh
source "$top/tests/bench/large_jobs.sh"

(($#)) || set -- simulated simulated_places places copy long_copy budget share wrapper confinement inputs untrained startup memory partial files two_compilers ranking training plan quick_plan online hybrid \
  misses samplers formats big_sample sampled_tuning locality predict
for name; do
  mkdir "$scratch/$name" && cd "$scratch/$name"
  export XDG_CACHE_HOME=$scratch/$name.cache XDG_DATA_HOME=$scratch/$name.data
  "bench_$name"
done
