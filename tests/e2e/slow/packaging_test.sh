# shellcheck shell=bash

# tunes_unprivileged PREFIX
tunes_unprivileged() {
  local as_user=()
  clang_wins </dev/null
  if ((EUID == 0)); then
    chown -R nobody "$SCRATCH"
    as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
  fi
  expect 0 "${as_user[@]}" env -i PATH=/usr/bin:/bin HOME="$SCRATCH/home" TMPDIR="$TMPDIR" "$1/bin/autobuild" tune --trials 2 --json
  json '.status == "improved" and (.counters.sources | index("llvm"))'
}

case_the_packages_name_what_they_need_and_tune() {
  needs dpkg-shlibdeps
  expect 0 cpack --config "$BUILD/CPackConfig.cmake" -B "$SCRATCH/packages"
  core=$(echo "$SCRATCH"/packages/autobuild-core_*.deb)
  tuner=$(echo "$SCRATCH"/packages/autobuild_*.deb)
  dpkg-deb -f "$core" Depends >"$OUT"
  said 'libre2' && said libhwloc
  not said 'torch|llvm|papi'
  dpkg-deb -f "$tuner" Depends >"$OUT"
  for package in autobuild-core libtorch libpapi xgboost; do said "$package"; done
  expect 0 apt-get install --simulate --no-install-recommends "$core" "$tuner"
  for package in "$core" "$tuner"; do dpkg-deb -x "$package" "$SCRATCH/root"; done
  tunes_unprivileged "$SCRATCH/root/usr"
}

case_a_clone_installs_and_tunes_without_its_build_tree() {
  git clone -q "file://$SOURCE" "$SCRATCH/clone"
  expect 0 "$SCRATCH/clone/scripts/setup"
  expect 0 cmake --install "$SCRATCH/clone/build" --prefix "$SCRATCH/prefix"
  rm -rf "$SCRATCH/clone"
  tunes_unprivileged "$SCRATCH/prefix"
}
