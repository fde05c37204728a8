#!/usr/bin/env bash
# Makes datasets/plans anew: from each kernel here, in the hosts of examples/platforms, and from three examples.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME=$scratch/data XDG_CACHE_HOME=$scratch/cache

mkdir "$scratch/projects"
cp -rL "$top"/examples/{mapreduce,platforms,sorting} "$scratch/projects"
for kernel in "$top"/datasets/kernels/*.h; do
  project=$scratch/projects/$(basename "$kernel" .h)
  cp -r "$top/examples/platforms" "$project"
  cp "$kernel" "$project/item.h"
  jq 'del(.platforms.jvm)' "$top/examples/platforms/autobuild.json" >"$project/autobuild.json"
done
for project in "$scratch"/projects/*; do (cd "$project" && "$top/build/bin/autobuild" plan --test 120); done
rm -f "$top"/datasets/plans/*.json
cp "$XDG_DATA_HOME"/autobuild/plans/*.json "$top/datasets/plans/"
