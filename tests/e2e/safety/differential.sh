# shellcheck shell=bash disable=SC2016
# Builds the programs in sensitive/ under the options that are offered for them, and compares each build with the
# program's own on an input that was not tuned.

# What the program prints for the other input, and its exit status.
other_result() { (cd "$1" && ulimit -s 8192 && { ./app other 2>&1 || echo "status $?"; }); }

# Lists in $SCRATCH/offered each toolchain with each OPTION=VALUE.
list_options() {
  expect 0 autobuild tune --dry-run --json
  jq -r '.space | to_entries[] | .key as $toolchain | .value | to_entries[] | .key as $option |
    .value.flags | keys[] | "\($toolchain) \($option)=\(.)"' "$OUT" >"$SCRATCH/offered"
}

# open_program NAME: sets it up, and lists its options.
open_program() {
  cp "$SOURCE/tests/e2e/sensitive/$1"/* .
  settings
  rm -rf "$SCRATCH/own"
  cp -r . "$SCRATCH/own" && make -s -C "$SCRATCH/own"
  other_result "$SCRATCH/own" >"$SCRATCH/expected"
  list_options
}

# is_same_program TOOLCHAIN [OPTION=VALUE...]: with this processor as the target, and what else the options need.
is_same_program() {
  local needed=(target=host)
  [[ $* == clang*@(tile|polly-)* ]] && needed+=(polly=on)
  [[ $* == gcc*tile* ]] && needed+=(graphite=on)
  [[ $* == gcc*unroll-times* ]] && needed+=(unroll=on)
  echo "$*"
  attempt ok "$1" "${needed[@]}" "${@:2}"
  other_result "$TREE" | diff "$SCRATCH/expected" -
}

offered_for() { sed -n "s/^$1 //p" "$SCRATCH/offered"; }

# For the newest GCC and Clang: one build with the options that are most likely to take liberties, and two with a
# seeded choice of the others.
check_some_options() {
  local toolchain options seed
  open_program "$1"
  for toolchain in "${@:2}"; do
    mapfile -t options < <(offered_for "$toolchain" | grep -E '^(errno|traps|plt|lanes=16|vector-cost=bold|lto=on|tile-vectors=on)')
    is_same_program "$toolchain" "${options[@]}"
    for seed in 1 2; do
      # An unroll count is not offered together with Polly.
      mapfile -t options < <(offered_for "$toolchain" | grep -v ^unroll-count | awk "BEGIN { srand($seed) } { print rand(), \$0 }" |
        sort | sed -n '1,8s/.* //p')
      ((${#options[@]} == 8))
      is_same_program "$toolchain" "${options[@]}"
    done
  done
}

# in_groups COMMAND...: runs it with up to twelve of the options on standard input at a time. Those that turn
# something off are kept apart, so that they hide no liberty of the others.
in_groups() {
  local group options
  awk -F = '{ off = $2 == "off"; kind = off " " (seen[$1, off]++) " " ($1 == "unroll-count")
    group = kind " " int((size[kind]++) / 12); groups[group] = groups[group] " " $0 }
    END { for (group in groups) print groups[group] }' >"$SCRATCH/groups"
  test -s "$SCRATCH/groups"
  while read -r -u 3 group; do
    read -ra options <<<"$group"
    "$@" "${options[@]}"
  done 3<"$SCRATCH/groups"
}

# check_options_in_groups PROGRAM TOOLCHAIN
check_options_in_groups() {
  open_program "$1"
  offered_for "$2" >"$SCRATCH/options"
  in_groups is_same_program "$2" <"$SCRATCH/options"
}

# check_named_options PROGRAM TOOLCHAIN: the options that must be named may change other results, so they only have to
# build the program and give its exact ones.
check_named_options() {
  open_program "$1"
  offered_for "$2" | sort >"$SCRATCH/options"
  settings '{verify: {tolerance: 1e-6}, flags: {allow: ["associate", "approximate", "complex", "errno", "fast-math",
    "finite", "heap", "jump-tables", "plt", "reciprocals", "reorder", "signed-zeros", "static",
    "traps", "vector-maths"]}}'
  list_options
  offered_for "$2" | sort | comm -13 "$SCRATCH/options" - >"$SCRATCH/named"
  in_groups builds_with "$2" <"$SCRATCH/named"
}

builds_with() {
  echo "$*"
  attempt ok "$1" target=host "${@:2}"
}

check_every_option() {
  local toolchain option
  open_program "$1"
  test -s "$SCRATCH/offered"
  while read -r -u 3 toolchain option; do is_same_program "$toolchain" "$option"; done 3<"$SCRATCH/offered"
}
