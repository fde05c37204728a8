#!/usr/bin/env bash
# remeasure.sh BUILD RUN, in a project that has been tuned and not built: builds one copy as it is and one
# through `exec`, and times them with hyperfine in ten alternating blocks.
set -euo pipefail
build=$1 run=$2
PATH=$(realpath "$(dirname "$0")/../../build/bin"):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
jq -r '.processors[] | "claimed: \(.status), \(.speedup.estimate) (\(.speedup.low) to \(.speedup.high))"' autobuild.lock.json

cp -a . "$scratch/plain"
cp -a . "$scratch/tuned"
cd "$scratch"
(cd plain && sh -c "$build") >/dev/null 2>&1
(cd tuned && autobuild exec -- sh -c "$build") >/dev/null 2>&1
for block in {0..9}; do
  order=plain,tuned
  ((block % 2)) && order=tuned,plain
  hyperfine --warmup 1 --runs 3 -L tree "$order" --export-json "$block.json" "cd {tree} && $run" >/dev/null 2>&1
done
jq -rs 'map(.results | map({(.parameters.tree): .median}) | add | .plain / .tuned * 1000 | round / 1000) | sort |
  "re-measured: \((.[4] + .[5]) * 500 | round / 1000) in the median block (\(.[0]) to \(.[9]))"' ./?.json
