# shellcheck shell=bash disable=SC2016
# Builds the programs in sensitive/ under the options that are offered for them, and compares each build with the
# program's own on an input that was not tuned.

# What the program prints for the other input, and its exit status.
other_result() { (cd "$1" && ulimit -s 8192 && { ./app other 2>&1 || echo "status $?"; }); }

# open_program NAME: sets it up, and lists in $SCRATCH/offered each toolchain with each OPTION=VALUE.
open_program() {
  cp "$SOURCE/tests/e2e/sensitive/$1"/* .
  settings
  cp -r . "$SCRATCH/own" && make -s -C "$SCRATCH/own"
  other_result "$SCRATCH/own" >"$SCRATCH/expected"
  expect 0 autobuild tune --dry-run --json
  jq -r '.space | to_entries[] | .key as $toolchain | .value | to_entries[] | .key as $option |
    .value.flags | keys[] | "\($toolchain) \($option)=\(.)"' "$OUT" >"$SCRATCH/offered"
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

check_every_option() {
  local toolchain option
  open_program "$1"
  test -s "$SCRATCH/offered"
  while read -r -u 3 toolchain option; do is_same_program "$toolchain" "$option"; done 3<"$SCRATCH/offered"
}
