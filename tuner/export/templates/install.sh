# shellcheck shell=bash disable=SC2154
# Unpacks the wrapper and the profiles into a folder, finds the tuned compiler on this machine, and makes links
# with the compilers' names that lead to the wrapper.

is_real() { [[ -x $1 && ! -d $1 && $(readlink -f -- "$1") != */@(ccache|sccache|distcc|icecc|autobuild-wrapper) ]]; }

list_folders() {
  IFS=: read -ra folders <<<"$PATH"
  folders=("${named_folders[@]}" "${folders[@]}" /usr/lib/llvm-*/bin /opt/rh/*/root/usr/bin)
}

# Sets `found` to the C compiler. The vendors' -dumpversion does not tell their own version.
find_compiler() {
  local folder
  for folder in "${folders[@]}"; do
    for found in "$folder/${drivers[0]}"{"-${toolchain##*-}",}; do
      is_real "$found" || continue
      [[ $toolchain != @(gcc|clang)-* || $("$found" -dumpversion). == "${toolchain##*-}".* ]] && return
    done
  done
  fail "$toolchain is not installed"
}

# GCC ignores a profile from another minor version, although its checksums tell which functions still fit.
mark_profiles() {
  local file minor
  IFS=. read -r _ minor _ < <("$found" -dumpfullversion)
  for file in "$home"/profile/*.gcda; do
    [[ -e $file ]] && printf %.1s "$minor" | dd of="$file" bs=1 seek=5 conv=notrunc status=none
  done
}

link_toolchain() {
  local name file own beside prefix=llvm- folder protection=-fcf-protection=full
  find_compiler
  own=${found##*/} beside=$(readlink -f -- "$found")
  [[ $toolchain == gcc-* ]] && prefix=gcc-
  [[ $profile == gcc ]] && mark_profiles
  for name in "${drivers[@]}" "$prefix"{ar,ranlib,nm}; do
    name_tool "$name"
    [[ " $languages ar ranlib nm " == *" $tool "* ]] || continue
    for file in "${found%/*}/${own/"${drivers[0]}"/$name}" "${beside%/*}/$name"; do
      [[ ! -e $1/real/$tool ]] && is_real "$file" && ln -s -- "$file" "$1/real/$tool"
    done
  done
  for tool in ar ranlib nm; do [[ -e $1/real/$tool ]] || ln -s -- "$(type -P "$tool")" "$1/real/$tool"; done
  for tool in $needed_languages; do [[ -e $1/real/$tool ]] || fail "$toolchain has no $tool compiler here"; done
  if ((${#bolt_flags[@]})); then
    for folder in "${folders[@]}"; do
      is_real "$folder/llvm-bolt" && ln -sf -- "$(readlink -f -- "$folder/llvm-bolt")" "$1/real/bolt"
    done
    [[ -e $1/real/bolt ]] || fail "llvm-bolt is not installed"
  fi
  [[ $HOSTTYPE == aarch64 ]] && protection=-mbranch-protection=standard
  [[ ! -e $home/huge-heap.c ]] || "$found" -O3 -fPIC "$protection" -c "$home/huge-heap.c" -o "$1/huge-heap.o" || exit
}

# bin/ goes on PATH. tools/ is for build systems that are told their compilers.
link_names() {
  local folder file
  for folder in "${folders[@]}"; do
    for file in "$folder"/*{cc,++,clang,f77,f95,fortran,flang,ar,ranlib,nm,icx,icpx,ifx,nvc}*; do
      name_tool "$file"
      [[ $tool && -e $1/real/$tool && ! -L $1/bin/${file##*/} && $folder != /usr/lib/llvm-* ]] || continue
      # A script called cc, such as Cray's, adds flags and calls the real compiler. The wrapper works beneath it.
      [[ ${file##*/} == @(cc|c++|f77|f95) && $(head -c 2 -- "$file" | tr -d '\0') == '#!' ]] && continue
      ln -s ../autobuild-wrapper "$1/bin/${file##*/}"
    done
  done
  for file in bin/autobuild-launch tools/{cc,c++,f95,ar,ranlib}; do ln -s ../autobuild-wrapper "$1/$file"; done
}

# Several builds may get here at once, and the folder may come from a machine with other paths.
prepare() {
  local draft=$home/draft.$$ part tool
  [[ -e $home/real/${needed_languages%% *} && -e $home/tools ]] && return
  trap 'rm -rf -- "$home/draft.$$"' EXIT
  leave_path
  list_folders
  mkdir -p -- "$draft"/{bin,real,tools}
  link_toolchain "$draft"
  link_names "$draft"
  [[ -e $home/real/${needed_languages%% *} ]] || rm -rf -- "$home/real"
  for part in huge-heap.o real bin tools; do mv -T -- "$draft/$part" "$home/$part" 2>/dev/null; done
  rm -rf -- "$draft"
}

# What the wrapper does depends on the name that it is called by.
main() {
  home=$(readlink -f -- "$0")
  home=${home%/*}
  case ${0##*/}:${1-} in
    autobuild-wrapper:--prepare)
      if suits_processor; then
        prepare
        printf '%s\n' "$home/bin"
      else
        echo "autobuild export: this processor lacks$lacking, so this builds as the project would" >&2
      fi
      ;;
    autobuild-wrapper:*)
      if [[ ${AUTOBUILD_RECIPE-} ]] || ! suits_processor; then exec "$@"; fi
      prepare
      name_tool "$1"
      stand_in "${@:2}"
      ;;
    autobuild-launch:*)
      name_tool "$1"
      [[ $tool && -e $home/real/$tool ]] || PATH=$home/bin:$PATH exec "$@"
      stand_in "${@:2}"
      ;;
    *)
      name_tool "$0"
      stand_in "$@"
      ;;
  esac
}

unpack() {
  local draft=$1.$$
  [[ $(realpath -m -- "$1") == *:* ]] && fail "$1 cannot go on PATH, as its path holds a colon"
  if [[ ! -x $1/autobuild-wrapper ]]; then
    mkdir -p -- "$draft" || exit
    files | base64 -d | tar -xzm --no-same-owner -C "$draft" || fail "cannot unpack into $draft"
    unset -f files
    printf '%s\n' '#!/usr/bin/env bash' 'shopt -s extglob' "$(declare -f)" 'settings && main "$@"' >"$draft/autobuild-wrapper"
    chmod +x -- "$draft/autobuild-wrapper"
    mv -T -- "$draft" "$1" 2>/dev/null || rm -rf -- "$draft"
  fi
  [[ ${2-} ]] || exec "$1/autobuild-wrapper" --prepare
}
