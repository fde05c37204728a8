# shellcheck shell=bash disable=SC2016

# A project whose runs, once the journal has two trials and until $SCRATCH/open exists, do something else:
# by default they hang, and leave a process that has escaped its session.
gated_project() {
  clang_wins '{timeout: "5m", run: "sh gate.sh && ./app", writable: [env.SHARED]}' </dev/null
  ln -s "$PWD/.autobuild/journal.json" "$SCRATCH/journal"
  printf '%s\n' '[ ! -e "$SCRATCH/open" ] && grep -qs "\"number\":2" "$SCRATCH/journal" || exit 0' \
    "${1:-setsid sh -c 'echo \$\$ >\$SHARED/escaped; exec sleep 600' & sleep 600}" >gate.sh
}

start_and_reach_the_gate() {
  set -m # or the shell would have its background job ignore SIGINT
  autobuild tune --trials 4 --json >"$OUT" 2>"$ERR" &
  tuner=$!
  set +m
  await test -s "$SHARED/escaped"
}

is_gone() { not kill -0 "$(cat "$SHARED/escaped")" 2>/dev/null; }

resumes() {
  touch "$SCRATCH/open"
  expect 0 autobuild tune --trials 4 --json
  json '.resumed >= 2 and (.trials | length) == 4 and .status == "improved"'
}

case_interrupt_keeps_what_was_measured() {
  gated_project
  start_and_reach_the_gate
  kill -INT -- "-$tuner"
  status=0
  wait "$tuner" || status=$?
  [[ $status == 130 && ! -e autobuild.lock.json ]]
  is_gone
  json '.status == "interrupted" and (.trials | length) >= 2'
  resumes
  [[ $(cat "$XDG_DATA_HOME"/autobuild/dataset/*.jsonl | grep -c '"measurement"') == 4 ]]
}

case_kill_leaves_the_old_lock_and_no_process() {
  gated_project
  lock "$GCC" -O3
  before=$(fingerprint && cat autobuild.lock.json)
  start_and_reach_the_gate
  kill -KILL -- "-$tuner"
  await is_gone
  [[ $(fingerprint && cat autobuild.lock.json) == "$before" ]]
  resumes
}

case_changed_sources_are_not_resumed() {
  gated_project
  start_and_reach_the_gate
  kill -TERM "$tuner"
  wait "$tuner" || true
  sed -i 's/sum 42/sum 43/' main.c
  touch "$SCRATCH/open"
  expect 0 autobuild tune --trials 1 --json
  json '.resumed == 0'
}

case_two_tunings_at_once() {
  gated_project
  start_and_reach_the_gate
  OUT=$SCRATCH/second ERR=$SCRATCH/second
  XDG_CACHE_HOME=$SCRATCH/other expect 1 autobuild tune
  said 'another tune holds'
  expect 0 autobuild clean --json
  json '.in_use == 1 and .removed == 0'

  mkdir "$SCRATCH/neighbour" && cd "$SCRATCH/neighbour" || return
  clang_wins </dev/null
  autobuild tune --trials 1 >"$OUT" 2>&1 &
  neighbour=$!
  await said 'another autobuild is at work'
  not said 'baseline'
  kill -TERM "$tuner"
  wait "$neighbour"
  said '2\.00× faster'
}

case_full_disk() {
  mkdir "$SCRATCH/disk"
  mount -t tmpfs -o size=24m tmpfs "$SCRATCH/disk" 2>/dev/null || skip "the right to mount a small file system"
  SHARED=$SCRATCH/disk/marks
  mkdir "$SCRATCH/disk/project" "$SHARED"
  cd "$SCRATCH/disk/project" || return
  export XDG_CACHE_HOME=$SCRATCH/disk/cache
  gated_project 'exec cat /dev/zero >"$SHARED/filler"'
  lock "$GCC" -O3
  before=$(fingerprint && cat autobuild.lock.json)
  expect 1 autobuild tune --trials 4
  said 'No space left'
  [[ $(fingerprint && cat autobuild.lock.json) == "$before" ]]
  rm "$SHARED/filler"
  resumes
  json 'all(.trials[]; .status == "ok" or .status == "duplicate")'
}

case_paths_with_spaces_and_quotes() {
  odd="$SCRATCH/it's a \"\$path\" é"
  mkdir -p "$odd/project" && cd "$odd/project" || return
  export XDG_CACHE_HOME=$odd/cache XDG_DATA_HOME=$odd/data
  clang_wins '{run: "./app < \"my input\""}' </dev/null
  touch 'my input'
  for toolchain in "$GCC" "$CLANG"; do attempt ok "$toolchain" pgo=on lto=on; done
  expect 0 autobuild tune --trials 2 --json
  json '.status == "improved" and (.counters.sources | index("llvm"))'
  expect 0 autobuild exec -- make
  [[ $(./app) == *'cost 5.0'* ]]
}

case_a_private_umask_locks_nobody_out() {
  plain_project
  (umask 077 && expect 0 autobuild profile)
  [[ $(stat -c %a "$TMPDIR"/autobuild-*.lock) == $'666\n666' ]]
}

case_a_compiler_may_be_a_link_to_a_file_of_another_name() {
  mkdir "$SCRATCH/bin"
  for name in gcc "$CLANG"; do
    printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v "$name")" >"$SCRATCH/wrapper-${#name}"
    chmod +x "$SCRATCH/wrapper-${#name}"
    ln -s "$SCRATCH/wrapper-${#name}" "$SCRATCH/bin/${name%-*}"
  done
  PATH=$SCRATCH/bin:$PATH expect 0 autobuild doctor --json
  json "any(.checks[]; .name == \"$CLANG\")"
}

case_projects_own_failures() {
  plain_project '{run: "./app && echo lost input >&2 && exit 3"}'
  expect 1 autobuild tune --json
  said 'own run exited with status 3'
  grep -q 'lost input' "$ERR"
  json '.status == "error"'
  expect 1 autobuild tune --run app
  said 'The build made: ./app'
  echo 'not C' >>main.c
  expect 1 autobuild tune
  said '\$ make'
  said 'main.c.*error'
}

mistake() {
  local message=$1
  shift
  expect 2 autobuild "$@"
  said "$message"
}

case_mistakes() {
  plain_project
  mistake 'did you mean "tune"' tuen
  mistake '--budget.*soon' tune --budget soon
  mistake '--trials' tune --trials many
  mistake '--tolerance' tune --tolerance -1
  mistake 'unknown flag --rnu; did you mean --run' tune --rnu ./app
  mistake '"input".*quotes' tune --run ./app input
  mistake 'no autobuild.lock.json' exec -- make
  mistake 'build command' exec
  settings '{compilers: ["gcc-99"]}'
  mistake 'gcc-99.*not installed' tune
  settings '{target: "pentium99"}'
  mistake 'pentium99' tune
  settings '{budgte: "1m"}'
  mistake 'autobuild.json.*"budgte".*"budget"' tune
  printf '{\n"run" "./app"}' >autobuild.json
  mistake 'autobuild.json.*line 2' tune
  rm autobuild.json
  mistake '--run' tune
  echo '{"version": 99}' >autobuild.lock.json
  mistake 'autobuild.lock.json.*version 99' tune --run ./app
  [[ $(cat autobuild.lock.json) == '{"version": 99}' ]]
}
