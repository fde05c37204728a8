# shellcheck shell=bash
# No case judges by a clock. Where a build must win or lose, the program prints a cost that its macros decide.

OUT=$SCRATCH/stdout
ERR=$SCRATCH/stderr
touch "$OUT" "$ERR"
# A build or a run can leave a mark here, if its settings have "writable": [env.SHARED].
export SHARED=$SCRATCH/marks
mkdir "$SHARED"
GCC=gcc-$(gcc -dumpversion)
CLANG=clang-19
export GCC CLANG

skip() {
  echo "skipping a test that needs $*"
  exit 77
}

needs() {
  for program; do command -v "$program" >/dev/null || skip "$program"; done
}

needs_isa() { grep -qw "$1" /proc/cpuinfo || skip "a processor with $1"; }

# expect STATUS COMMAND...: runs it into $OUT and $ERR.
expect() {
  local wanted=$1 status=0
  shift
  "$@" >"$OUT" 2>"$ERR" || status=$?
  [[ $status == "$wanted" ]] || { echo "exit status $status, not $wanted: $*" >&2 && false; }
}

said() { grep -qE -- "$1" "$OUT" "$ERR"; }

# json FILTER [FILE]: the file holds at least one document, and the filter is true of each.
json() { jq -en "[inputs | ($1)] | length > 0 and all" "${2:-$OUT}" >/dev/null; }

# not COMMAND...: it answers no, with status 1. A missing file or command, or a crash, is not that answer.
not() {
  local status=0
  "$@" || status=$?
  [[ $status == 1 ]] || { echo "exit status $status, not 1: $*" >&2 && false; }
}

# Every file of the user's, with its time and content.
fingerprint() {
  find . \( -name .autobuild -o -name 'autobuild.lock.json' -o -name autobuild.profiles \) -prune -o \
    -type f -printf '%p %T@ ' -exec cksum {} \; -o -printf '%p %l\n' | sort
}

# The options that GCC recorded in an object built with -g.
switches() { strings "$1" | grep -m1 '^GNU '; }
built_by_clang() {
  local comment
  comment=$(readelf -p .comment "$1") || return 2
  [[ $comment == *'clang version 19'* ]]
}

# A Makefile that builds ./app from main.c. Arguments are lines to put before the rule.
makefile() {
  # shellcheck disable=SC2016
  printf '%s\n' 'CC = gcc' 'CFLAGS = -O2 -g' "$@" 'app: main.o $(MORE)' \
    $'\t$(CC) $(CFLAGS) -o $@ $^ $(LIBS)' 'clean:' $'\trm -f app *.o' >Makefile
}

# main.c, with standard input as the body of main.
program() {
  {
    printf '#include <%s.h>\n' stdio stdlib time unistd
    echo 'int main(int argc, char** argv) {'
    cat
    printf '(void)argc, (void)argv;\nreturn 0;\n}\n'
  } >main.c
}

# settings [JSON]: autobuild.json, which runs ./app unless the JSON says otherwise.
settings() { jq -n "{run: \"./app\"} + ${1:-{\}}" >autobuild.json; }

plain_project() {
  makefile ''
  program <<<'printf("sum %d\n", argc + 41);'
  settings "$@"
}

# A project whose Clang builds cost half as much as the others, by its own metric. Standard input is more of main.
clang_wins() {
  makefile ''
  {
    cat
    printf '%s\n' 'puts("sum 42");' '#ifdef __clang__' 'puts("cost 5.0");' '#else' 'puts("cost 10.0");' '#endif'
  } | program
  settings "{metric: {pattern: \"cost ([0-9.]+)\", better: \"lower\"}, compilers: [\"$CLANG\"]} + ${1:-{\}}"
}

# spend.h, whose SPEND(N) works for N microseconds of processor time on any machine. It asks the kernel for that time,
# so that no experiment can change it.
spend_header() {
  cat >spend.h <<'END'
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
static long used(void) { struct timespec t; syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &t); return t.tv_sec * 1000000 + t.tv_nsec / 1000; }
#define SPEND(time) for (long end = used() + (time); used() < end;) for (volatile int i = 0; i < 30000; i++) {}
END
}

configuration() {
  jq -n '{toolchain: $ARGS.positional[0],
          options: ({level: "O3"} + ($ARGS.positional[1:] | map(split("=") | {(.[0]): .[1]}) | add // {}))}' --args "$@"
}

# attempt STATUS TOOLCHAIN [OPTION=VALUE...]: builds, runs and verifies that one configuration as a trial,
# expects that status, and sets $TREE to where it was built.
attempt() {
  local status=$1
  shift
  mkdir -p .autobuild
  jq --argjson configuration "$(configuration "$@")" '{version: 1, fingerprint: "", finished: true, settings: .,
    trials: [{status: "ok", configuration: $configuration, predicted: 1, runs: 0, seconds: [], build_seconds: 0,
              at_seconds: 0, identity: "", stored: true}]}' autobuild.json >.autobuild/journal.json
  expect "$([[ $status == ok ]] && echo 0 || echo 1)" autobuild replay 1 --json || return
  json ".trial.status == \"$status\"" || return
  TREE=$(jq -r .tree "$OUT")
  export TREE
}

# lock TOOLCHAIN FLAGS: a lock for this processor type whose winner has those flags.
lock() {
  autobuild doctor --json | jq --arg toolchain "$1" --arg flags "$2" '{version: 1, processors: {(.processor.type): {
    status: "improved", speedup: {estimate: 2, low: 2, high: 2}, verified: true, processor, settings: {run: "./app"},
    winner: {toolchain: $toolchain, options: {level: "O3"}, flags: {c: $flags, semantics: {}}, replaces: "-flto",
             compiler_version: (.checks[] | select(.name == $toolchain) | .detail | split(":")[0]),
             project: {family: "gcc", level: "-O2", arch: "", probes: []}}}}}' >autobuild.lock.json
}

# await COMMAND...: waits until it succeeds.
await() {
  for _ in $(seq 600); do
    "$@" && return
    sleep 0.1
  done
  false
}
