# shellcheck shell=bash

stored_rows() { find "$XDG_DATA_HOME/autobuild/dataset" -name '*.jsonl' -exec cat {} + | jq -s length; }

everything_opens() {
  json '.processors["other-type"].speedup.estimate == 2' autobuild.lock.json
  expect 0 autobuild export --format shell --json
  json '.status == "improved"'
  expect 0 autobuild report
  expect 2 autobuild replay 999
  said 'there is no trial 999'
  expect 0 autobuild doctor --json
  json '.checks[] | select(.name == "model") | .present and (.detail | test("model.json"))'
}

case_nothing_is_lost_to_a_kill_at_100_random_moments() {
  RANDOM=1
  clang_wins '{flags: {never: ["lto", "polly"]}}' </dev/null
  lock "$CLANG" -O3
  jq '.processors |= (. + with_entries(.key = "other-type")) | .processors[].winner.options.pgo = "on"' autobuild.lock.json >edited
  mv edited autobuild.lock.json
  mkdir "$SCRATCH/data-set" && cp "$SOURCE/tests/formats/1/dataset.jsonl" "$SCRATCH/data-set"
  start() {
    case $1 in
      # The edit makes each tuning write a new profile and a new lock.
      0) sed -i "s/puts(\"sum 42\");/if (argc == $2 + 2) abort(); &/" main.c && command=(tune --trials 2) ;;
      1) cp -r . "$SCRATCH/p$2" && command=(collect "$SCRATCH/p$2" --configurations 2 --rounds 2) ;;
      2) command=(train "$SCRATCH/data-set" --force --seed "$2") ;;
    esac
    autobuild "${command[@]}" >/dev/null 2>&1 &
  }
  for kind in 0 1 2; do
    began=${EPOCHREALTIME/./}
    start $kind "10$kind"
    wait $!
    milliseconds[kind]=$(((${EPOCHREALTIME/./} - began) / 1000))
  done

  killed=0
  for ((round = 200; killed < 100; round++)); do
    rows=$(stored_rows)
    kind=$((round % 3))
    start $kind $round
    # Half of the moments lie in the last fifth, where results are stored.
    share=$((round % 2 ? RANDOM % 100 : 80 + RANDOM % 25))
    sleep "$((milliseconds[kind] * share / 100))e-3"
    kill -9 $! 2>/dev/null || true
    wait $! 2>/dev/null || { [[ $? == 137 ]] && killed=$((killed + 1)); }
    everything_opens
    (($(stored_rows) >= rows))
  done
  expect 0 autobuild train --force --json
  json '.warnings == []'
  expect 0 autobuild tune --trials 2
  expect 0 autobuild check
}
