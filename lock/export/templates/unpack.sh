# shellcheck shell=bash
# bash THIS FOLDER ARGUMENT: unpacks the wrapper's source, its recipe and the profiles into the folder, compiles
# the wrapper, and starts it with the argument. `files` prints them, as a compressed archive in base 64.

home=$1
draft=$home.$HOSTNAME.$$
trap 'rm -rf -- "$draft"' EXIT

fail() {
  echo "autobuild: $*" >&2
  exit 1
}

# Any C++20 compiler will do, as the wrapper only starts other programs.
compile_wrapper() {
  local folders folder compiler
  cat -- "$home"/source/{support/files,compilers/wrapper,compilers/wrapper/*}/*.cpp >"$draft/wrapper.cpp" || exit
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}" /opt/rh/*/root/usr/bin /usr/lib/llvm-*/bin; do
    [[ -e $folder/autobuild-launch ]] && continue
    for compiler in "$folder"/{g++,clang++,c++,icpx,g++-[0-9]*,clang++-[0-9]*,*-linux-gnu-g++}; do
      [[ -x $compiler ]] || continue
      "$compiler" -std=c++20 -w -s -I "$home/source" "$draft/wrapper.cpp" -o "$draft/wrapper" 2>"$home/compiler.log" &&
        "$draft/wrapper" --check 2>>"$home/compiler.log" && return
    done
  done
  fail "this file needs a C++20 compiler, such as g++ 11 or clang++ 14, to build its wrapper; $(
    [[ -e $home/compiler.log ]] && echo "see $home/compiler.log" || echo 'none is on PATH'
  )"
}

# Several builds may get here at once, so the folder appears whole or not at all.
if [[ ! -d $home ]]; then
  mkdir -p -- "$draft" || exit
  files | base64 -d | (cd -- "$draft" && tar -xzm --no-same-owner) || fail "cannot unpack into $draft"
  mv -T -- "$draft" "$home" 2>/dev/null
fi

# Compiling takes some seconds, so other build folders take a copy from the cache folder, if that can be written.
if ! "$home/autobuild-wrapper" --check 2>/dev/null; then
  mkdir -p -- "$draft" || exit
  version=$(cat -- "$home"/source/{support,support/*,compilers,compilers/wrapper,compilers/wrapper/*}/*.?pp | sha256sum)
  cached=${XDG_CACHE_HOME:-$HOME/.cache}/autobuild/wrappers/${version:0:32}
  if ! { cp -- "$cached" "$draft/wrapper" && "$draft/wrapper" --check; } 2>/dev/null; then
    compile_wrapper
    { install -D -- "$draft/wrapper" "$cached.$HOSTNAME.$$" && mv -f -- "$cached.$HOSTNAME.$$" "$cached"; } 2>/dev/null
  fi
  mv -f -- "$draft/wrapper" "$home/autobuild-wrapper" || exit
fi
"$home/autobuild-wrapper" "$2"
