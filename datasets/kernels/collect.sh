#!/usr/bin/env bash
# collect.sh [PLAN OPTION...]: plans each kernel here, in the hosts of examples/platforms, into datasets/plans.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME=$scratch/data XDG_CACHE_HOME=$scratch/cache

for kernel in "$top"/datasets/kernels/*.h; do
  project=$scratch/$(basename "$kernel" .h)
  cp -r "$top/examples/platforms" "$project"
  cp "$kernel" "$project/item.h"
  jq 'del(.platforms.jvm)' "$top/examples/platforms/autobuild.json" >"$project/autobuild.json"
  (cd "$project" && "$top/build/bin/autobuild" plan "$@")
done
cp "$XDG_DATA_HOME"/autobuild/plans/*.json "$top/datasets/plans/"
