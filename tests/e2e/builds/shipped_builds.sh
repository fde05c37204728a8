# shellcheck shell=bash disable=SC2016
# Helpers for comparing what `exec` and the exports build with what was tuned.

# Compiling an export's wrapper takes seconds, so the cases share it, as a user's build folders do.
# shellcheck disable=SC2153 # run.sh sets BUILD.
mkdir -p "$XDG_CACHE_HOME/autobuild" "$BUILD/tests/wrappers"
ln -s "$BUILD/tests/wrappers" "$XDG_CACHE_HOME/autobuild/wrappers"

edit_json() { jq "${@:2}" "$1" >edited && mv edited "$1"; }

# win CONFIGURATION [BINARY...]: makes it the lock's winner, by a tuning that starts from it and tries nothing else.
# The first binary, ./app by default, costs less once a tuned link has marked it. The finalist's binaries are kept.
win() {
  local binaries=("${@:2}")
  ((${#binaries[@]})) || binaries=(app)
  BINARIES=("${binaries[@]}")
  edit_json autobuild.json --arg binaries "${binaries[*]}" --arg first "${binaries[0]}" '
    .run += " && if grep -q tuned_link \($first); then tar -cf \"$SHARED/finalist\" \($binaries); echo price 5; else echo price 10; fi" |
    .metric = {pattern: "price (.*)", better: "lower"} | .writable = [env.SHARED] |
    .flags.always += ["-Wl,--defsym=tuned_link=1"] | .compilers = [$won.toolchain]' --argjson won "$1"
  lock "$(jq -r .toolchain <<<"$1")" -O3
  edit_json autobuild.lock.json --argjson won "$1" '.processors[].winner += $won'
  expect 0 autobuild tune --trials 1 --json
  jq -c '{status, reason, trials: [.trials[] | {status, reason, configuration}]}' "$OUT"
  json "(.winner | {toolchain, options, files}) == ($1 | {toolchain, options, files})"
  rm -rf "$SCRATCH/finalist" "$SCRATCH/checkout"
  mkdir "$SCRATCH/finalist" && tar -C "$SCRATCH/finalist" -xf "$SHARED/finalist"
  cp -a . "$SCRATCH/checkout"
}

# The notes are left out, as one holds a hash of the debug information.
loaded_code() { objcopy -O binary -R '.note.*' "$1" "$SCRATCH/loaded" && cksum <"$SCRATCH/loaded"; }

is_the_finalist() {
  local binary
  for binary in "${BINARIES[@]}"; do
    [[ $(loaded_code "$binary") == "$(loaded_code "$SCRATCH/finalist/$binary")" ]] ||
      { echo "$binary is not the finalist's" >&2 && return 1; }
  done
}

# Makes the current folder what it was after the tuning.
fresh_checkout() { find . -mindepth 1 -delete && cp -a "$SCRATCH/checkout/." .; }

# build_by WAY: builds a fresh checkout, and leaves in $AGAIN a command that builds once more.
# The way is "exec" or a format. An exported file is used without autobuild and without the lock.
build_by() {
  local configure=true build=make
  fresh_checkout
  [[ -e CMakeLists.txt ]] && configure='cmake -B build' build='cmake --build build'
  [[ -e meson.build ]] && configure='meson setup build --buildtype=release' build='ninja -C build'
  if [[ $1 == exec ]]; then
    [[ -e CMakeLists.txt ]] && configure+=' -DCMAKE_BUILD_TYPE=Release'
    AGAIN="autobuild exec -- $build"
    expect 0 autobuild exec -- sh -c "$configure && $build"
    return
  fi
  expect 0 autobuild export --format "$1" --output tuned
  rm -r autobuild.* .autobuild
  AGAIN=$build
  case $1 in
    make) AGAIN='make -f Makefile -f tuned' ;;
    shell) AGAIN=". ./tuned && $build" configure=". ./tuned && $configure" ;;
    cmake) configure+=' -C tuned' ;;
    meson) configure='meson setup --native-file tuned build' ;;
  esac
  PATH=${PATH/"$BUILD/bin:"/} expect 0 sh -c "$configure && $AGAIN"
}

# each_way CHECK WAY...: each way builds the finalist's code, and then passes the check.
each_way() {
  local way
  for way in "${@:2}"; do
    echo "by $way"
    build_by "$way"
    is_the_finalist
    "$1"
  done
}
