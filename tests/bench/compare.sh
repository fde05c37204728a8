#!/usr/bin/env bash
# compare.sh [--real] PROJECTS RESULTS [SEED]: gives the ten standard recipes, random search and `tune` the same time on
# each project in PROJECTS: the "budget" in its autobuild.json. It goes on from what RESULTS holds, and leaves
# results.jsonl and curves.svg there. Needs `scripts/setup --tests` and a quiet machine.
#
# With --real, which is for applications that build or run for long, the only rival is the best of the ten recipes,
# and it gets all the time that it needs.
set -euo pipefail
real=()
if [[ ${1:-} == --real ]]; then
  real=(--real)
  shift
fi
if (($# < 2)); then
  echo "usage: tests/bench/compare.sh [--real] PROJECTS RESULTS [SEED]" >&2
  exit 2
fi
here=$(realpath "$(dirname "$0")")
mkdir -p "$2"
projects=$(realpath "$1") results=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The shipped model, and a dataset that is thrown away.
export XDG_DATA_HOME=$scratch/data

status=0
: >"$results/results.jsonl"
for settings in "$projects"/*/autobuild.json; do
  name=$(basename "$(dirname "$settings")")
  echo "$name" >&2
  mkdir -p "$scratch/projects"
  cp -aL "$projects/$name" "$scratch/projects/$name"
  if XDG_CACHE_HOME=$scratch/cache "${BUILD:-$here/../../build}/tests/compare_methods" "$scratch/projects/$name" "$results/$name" "${3:-1}" "${real[@]}"; then
    cat "$results/$name/result" >>"$results/results.jsonl"
  else
    status=1
  fi
  rm -rf "$scratch/projects" "$scratch/cache/autobuild/workspaces"
done

cd "$results"
if ((${#real[@]} > 0)); then
  jq -rs -L "$here/compare" 'include "summary"; real_table' results.jsonl
  exit "$status"
fi
jq -rs -L "$here/compare" 'include "summary"; table' results.jsonl
jq -rs -L "$here/compare" 'include "summary"; curves' results.jsonl >curves.tsv
gnuplot "$here/compare/curves.gnuplot"
exit "$status"
