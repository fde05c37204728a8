#!/usr/bin/env bash
# second_input.sh RESULTS APPLICATION...: tunes each with no settings, builds the winner with `exec`, and compares it
# with the application's own build on an input that was not tuned. Prints one line of JSON for each.
#
# An application is a folder with its unbuilt tree in src/, and an app.sh that sets VERSION, LANGUAGE, BUDGET, RUN,
# SECOND, FULL_BUILD, and BUILD where the build cannot be detected. A folder own/ is taken for its own build.
# RESULTS/NAME keeps the trees, and second.diff, which should hold nothing but times and dates.
# shellcheck disable=SC2153
set -euo pipefail
autobuild=${AUTOBUILD:-$(realpath "$(dirname "$0")/../../build/bin/autobuild")}
results=$(realpath -m "$1")
shift

# second_run TREE OUTPUT: leaves the streams, the exit status and the files that it wrote in OUTPUT.
second_run() (
  cd "$1"
  mkdir "$2"
  touch "$2/status"
  sh -c "$SECOND" >"$2/stdout" 2>"$2/stderr" && status=0 || status=$?
  find . -type f -newer "$2/status" -exec cp --parents -t "$2" {} +
  echo "$status" >"$2/status"
)

# speedup COMMAND TREE TREE: the first tree's least time over the second's, from interleaved runs.
speedup() {
  for _ in 1 2 3 4 5; do
    hyperfine --runs 1 --export-json /dev/fd/3 "cd '$2' && $1" "cd '$3' && $1" 3>&1 >/dev/null 2>&1 | jq -s '.[-1]'
  done | jq -s '(map(.results[0].min) | min) / (map(.results[1].min) | min) * 1000 | round / 1000'
}

measure() (
  local application folder second=null
  application=$(realpath "$1") folder=$results/$(basename "$1")
  # shellcheck disable=SC1091
  source "$application/app.sh"
  rm -rf "$folder" && mkdir -p "$folder"
  [[ -d $application/own ]] || (cp -a "$application/src" "$application/own" && cd "$application/own" && sh -c "$FULL_BUILD" >/dev/null)
  cp -a "$application/src" "$folder/tuned"
  cd "$folder/tuned"
  "$autobuild" tune --run "$RUN" ${BUILD:+--build "$BUILD"} --budget "$BUDGET" --json >../tune.json 2>../tune.log || true
  if [[ $(jq -r .status ../tune.json) == improved ]]; then
    "$autobuild" exec -- sh -c "$FULL_BUILD" >../exec.log 2>&1
    second_run "$application/own" "$folder/own-output"
    second_run . "$folder/tuned-output"
    diff -r ../own-output ../tuned-output >../second.diff || true
    second=$(speedup "$SECOND" "$application/own" "$PWD")
  fi
  jq -c --arg program "$(basename "$1")" --arg version "$VERSION" --arg language "$LANGUAGE" --argjson second "$second" \
    '{$program, $version, $language, status, reason, trials: (.trials | length), speedup: .speedup.estimate, $second,
      rejected: [.trials[]? | select(.status == "wrong-output" or .status == "crashed")] | length,
      toolchain: .winner.toolchain, options: .winner.options}' ../tune.json
)

for application; do measure "$application"; done
