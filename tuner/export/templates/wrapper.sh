# shellcheck shell=bash disable=SC2053,SC2154
# Stands in for the compilers. It takes the project's optimisation choices out of each command, puts the tuned
# ones in, and keeps all else in order. `settings` sets the variables that are not set here.

fail() {
  echo "autobuild export: $*" >&2
  exit 1
}

# Sets `tool` to what a program of this name is, version and host triple aside.
name_tool() {
  local name=${1##*/}
  [[ $name =~ ^(.*)-[0-9.]+$ ]] && name=${BASH_REMATCH[1]}
  name=${name#"$HOSTTYPE"-*linux-gnu-}
  name=${name#"$HOSTTYPE"-*-linux-}
  tool=
  [[ $name == $c_compilers ]] && tool=c
  [[ $name == $cxx_compilers ]] && tool=cxx
  [[ $name == $fortran_compilers ]] && tool=fortran
  [[ $name =~ ^(gcc-|llvm-)?(ar|ranlib|nm)$ ]] && tool=${BASH_REMATCH[2]}
  [[ $tool ]]
}

# gcc-ar looks for `ar` on PATH, and must not find us again.
leave_path() {
  local folders folder kept=
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do [[ -e $folder/autobuild-launch ]] || kept+=:$folder; done
  PATH=${kept#:}
}

# Sets `lacking` to the instruction sets that the tuned code may use, and this processor does not have.
suits_processor() {
  local key present set
  lacking=
  [[ $instruction_sets ]] || return 0
  while IFS=: read -r key present; do [[ $key == flags* || $key == Features* ]] && break; done </proc/cpuinfo
  for set in $instruction_sets; do [[ "$present " == *" $set "* ]] || lacking+=" $set"; done
  [[ -z $lacking ]]
}

unquote() {
  local text=$1 quote='' character
  word=
  while [[ $text ]]; do
    character=${text:0:1} text=${text:1}
    if [[ $character == \\ ]]; then
      word+=${text:0:1} text=${text:1}
    elif [[ $character == "$quote" ]]; then
      quote=
    elif [[ -z $quote && $character == [\"\'] ]]; then
      quote=$character
    else
      word+=$character
    fi
  done
}

# Appends the arguments to `words`, with response files read.
expand() {
  local depth=$1 argument word
  shift
  ((depth <= 32)) || fail "response files nest past the limit of 32"
  for argument; do
    if [[ $argument != @* || ! -f ${argument#@} ]]; then
      words+=("$argument")
      continue
    fi
    while IFS= read -r -d '' word; do
      [[ $word == *[\\\"\']* ]] && unquote "$word"
      expand $((depth + 1)) "$word"
    done < <(grep -azoE "([^[:space:]\"'\\]|\\\\.|\"([^\"\\]|\\\\.)*\"|'([^'\\]|\\\\.)*')+" -- "${argument#@}")
  done
}

is_source() {
  local extension=.${1##*.}
  [[ $1 == *.* && ($extension == $c_extensions || ${extension,,} == $fortran_extensions) ]]
}

# Reads `words` into `flags` and their separate `values`, and into what the command is asked to do.
parse() {
  local at text value forced=none only_headers=1 header stops=
  flags=() values=() inputs=() sources=() output='' level='' arch='' mode=query query='' program=1
  for ((at = 0; at < ${#words[@]}; at++)); do
    text=${words[at]} value=${words[at]:2}
    if [[ $text == $takes_a_value ]] && ((at + 1 < ${#words[@]})); then
      value=${words[++at]}
      values[${#flags[@]}]=$value
    fi
    flags+=("$text")
    [[ $text == -o* ]] && output=$value
    [[ $text == -x* ]] && forced=$value
    [[ $text == -march=* ]] && arch=$text
    [[ $text == $levels ]] && level=$text
    [[ $text == $makes_no_code ]] && query=1
    [[ $text == $makes_no_program ]] && program=
    [[ $text == -[cS] ]] && stops=1
    [[ $text == -?* ]] && continue
    inputs+=("$text")
    header=
    [[ $forced == *-header || ($forced == none && ($text == *.h || $text == *.hpp)) ]] && header=1
    [[ $header ]] || only_headers=
    if [[ $forced == none ]]; then
      if [[ $header ]] || is_source "$text"; then sources+=("$text"); fi
    elif [[ $forced =~ ^(c\+\+|f77|f95|(c|c-header|cpp-output)$) ]]; then
      sources+=("$text")
    fi
  done
  if ((${#inputs[@]})) && [[ -z $query ]]; then
    mode="link"
    [[ $stops || $only_headers ]] && mode=compile
  fi
}

# Sets `endings` to the names that a source could have in the project, longest first. Where the project lies
# is not known here.
list_endings() {
  local path
  path=$(realpath -ms -- "$1")
  endings=()
  while [[ $path == */?* ]]; do
    path=${path#*/}
    endings+=("$path")
  done
}

# Sets `role` to what the tuning knew of a source: "probe", the number of its own flags, or "plain".
find_role() {
  local ending
  role=plain
  ((${#roles[@]})) || return 0
  list_endings "$1"
  for ending in "${endings[@]}"; do
    role=${roles[$ending]-}
    [[ $role ]] && return
  done
  role=plain
}

is_run_by_configure() {
  local pid=$PPID command stat word
  while ((pid > 1)) && mapfile -d '' -n 2 command <"/proc/$pid/cmdline"; do
    for word in "${command[@]}"; do [[ /${word,,} == */configure ]] && return 0; done
    read -r -d '' stat <"/proc/$pid/stat"
    read -r _ pid _ <<<"${stat##*) }"
  done 2>/dev/null
  return 1
}

# A build system's feature tests get none of the tuned flags, which would change what they find.
is_probe() {
  local name
  [[ $mode == query || $output == /dev/null ]] && return 0
  for name in "${inputs[@]}" "$output"; do
    [[ $name == - || ${name##*/} == $probe_files || /$name == */$probe_folders/* ]] && return 0
  done
  [[ $PWD/ == */$probe_folders/* ]] && return 0
  role=plain
  for name in "${sources[@]}"; do
    find_role "$name"
    [[ $role == probe ]] || break
  done
  [[ $role == probe ]] || is_run_by_configure
}

# Sets `key` to the name of a compilation's GCC profile: the source's stem, and the FNV-1a hash of a text.
name_profile() {
  local LC_ALL=C hash=2166136261 at code stem=${sources[0]##*/}
  for ((at = 0; at < ${#1}; at++)); do
    printf -v code %d "'${1:at:1}"
    hash=$(((hash ^ (code & 255)) * 16777619 & 0xFFFFFFFF))
  done
  key=${stem%%.*}-$hash
}

find_profile() {
  local name=${sources[0]##*/} object ending file
  object=$(realpath -ms --relative-to=. -- "${output:-${name%.*}.o}")
  if [[ $object == *CMakeFiles/* ]]; then
    object=CMakeFiles/${object##*CMakeFiles/}
    name_profile "${object//.dir\/@(Release|RelWithDebInfo|MinSizeRel)\//.dir/}"
    return
  fi
  list_endings "${sources[0]}"
  for ending in "${endings[@]}"; do
    name_profile "$ending"$'\n'"$object"
    for file in "$home/profile/$key"[.-]*; do [[ -e $file ]] && return; done
  done
}

add_profile() {
  if [[ $profile == clang ]]; then
    command+=("-fprofile-use=$home/profile/merged.profdata")
  elif [[ $profile == gcc ]]; then
    command+=(-fprofile-use -fprofile-correction)
    ((${#sources[@]})) && find_profile
    ((${#sources[@]})) && command+=(-dumpdir "$home/profile/" -dumpbase "$key")
  fi
}

add_tuned_flags() {
  local list="${tool}_flags[@]" flag last=
  if ((${#sources[@]} == 1)); then
    find_role "${sources[0]}"
    [[ $role == [0-9]* ]] && list="file_flags_${role}[@]"
  fi
  for flag in "${!list}"; do
    [[ $own_level && $flag == $levels ]] && continue
    [[ $own_arch && $flag == -m* && $flag != $not_for_the_target && $last != -mllvm ]] && continue
    command+=("$flag")
    last=$flag
  done
  add_profile
  [[ $mode == link ]] && command+=("${link_flags[@]}")
  [[ $mode == link && $program ]] || return 0
  for flag in "${program_flags[@]}"; do
    [[ $flag == '{huge-heap}' ]] && flag=$home/huge-heap.o
    command+=("$flag")
  done
}

# Adds the project's flag with this number, as the tuned compiler spells it.
add_flag() {
  local flag=${flags[$1]} dialect=${dialects[$tool]}
  [[ $dialect == *warnings* && $flag == -W* && $flag != -W[lap],* ]] && return
  [[ ${rejected[$tool]} && $flag == ${rejected[$tool]} ]] && return
  if [[ $dialect == *modules* && $flag == -J* ]]; then
    command+=(-module "${values[$1]-${flag:2}}")
    return
  fi
  [[ $dialect == *preprocessor* && $flag == -cpp ]] && flag=-fpp
  command+=("$flag" ${values[$1]+"${values[$1]}"})
}

translate() {
  local at
  [[ ${dialects[$tool]} == *leniency* ]] && ((${#inputs[@]})) && command+=("${leniency[@]}")
  for at in "${!flags[@]}"; do add_flag "$at"; done
}

# A file whose level or target is not the project's usual one keeps it, and one at -O0 gets only the semantics.
rewrite() {
  local own_level='' own_arch='' exempt='' at flag whole semantics="${tool}_semantics[@]"
  if ((${#sources[@]})); then
    [[ $level && $level != "$usual_level" ]] && own_level=1
    [[ $arch && $arch != "$usual_arch" ]] && own_arch=1
    [[ $own_level && $level == -O0 && $mode != link ]] && exempt=1
  fi
  if [[ $exempt ]]; then command+=("${!semantics}"); else add_tuned_flags; fi
  [[ ${dialects[$tool]} == *leniency* ]] && command+=("${leniency[@]}")
  [[ ${dialects[$tool]} == *quiet* ]] && command+=(-Qunused-arguments)
  [[ $level == -Ofast && $own_level ]] && command+=(-Ofast)
  [[ $level == -Ofast && -z $own_level ]] && command+=(-ffast-math)
  for at in "${!flags[@]}"; do
    flag=${flags[at]} whole=${flags[at]}${values[at]-}
    [[ $flag == --param ]] && whole=--param=${values[at]-}
    [[ $flag == $levels && (-z $own_level || $level == -Ofast) ]] && continue
    [[ $flag == $fatal_warnings ]] && continue
    [[ $replaced && $whole == $replaced && ! ($own_arch$exempt && $flag == -m*) ]] && continue
    add_flag "$at"
  done
}

lay_out() {
  local counts=$home/profile/${1##*/}.fdata
  [[ -e $counts ]] || return 0
  if "$(readlink "$home/real/bolt")" "$1" -o "$1.bolt" "-data=$counts" "${bolt_flags[@]}" >/dev/null; then
    mv -- "$1.bolt" "$1"
  else
    rm -f -- "$1"
    return 1
  fi
}

# Runs the tuned `tool` with these arguments.
stand_in() {
  local words=() command
  leave_path
  command=("$(readlink "$home/real/$tool")") || fail "$toolchain has no $tool tool here"
  [[ $tool == ar || $tool == ranlib || $tool == nm ]] && exec "${command[@]}" "$@"
  suits_processor || fail "this build was set up on a processor with$lacking, which this one lacks; set it up afresh"
  expand 0 "$@"
  parse
  if is_probe || [[ $mode == compile && ${#sources[@]} == 0 ]]; then
    translate
    exec "${command[@]}"
  fi
  rewrite
  [[ $mode == link && $program && ${#bolt_flags[@]} != 0 ]] || exec "${command[@]}"
  "${command[@]}" && lay_out "${output:-a.out}"
}
