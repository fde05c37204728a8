# shellcheck shell=bash disable=SC2016

case_an_installation_can_move_and_its_core_needs_no_heavy_library() {
  cmake --install "$BUILD" --prefix "$SCRATCH/first" >/dev/null
  mv "$SCRATCH/first" "$SCRATCH/whole one"
  [[ -z $(find "$SCRATCH/whole one" -type l) ]]
  clang_wins </dev/null
  expect 0 "$SCRATCH/whole one/bin/autobuild" tune --trials 1
  expect 0 "$SCRATCH/whole one/bin/autobuild" report

  rm -r "$SCRATCH/whole one"
  cmake --install "$BUILD" --prefix "$SCRATCH/core" --component core >/dev/null
  ldd "$SCRATCH"/core/bin/* "$SCRATCH"/core/libexec/autobuild/{autobuild-*,*.so} >"$OUT"
  not said 'torch|LLVM|papi|xgboost'
  PATH=$SCRATCH/core/bin:$PATH
  expect 0 autobuild check
  expect 0 autobuild export --format cmake
  expect 0 autobuild exec -- make
  built_by_clang app
  for command in tune report eval; do
    expect 2 autobuild "$command"
    said 'only what exec, export and check need'
  done
}

all_commands() { autobuild --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]\+\) .*/\1/p'; }

case_each_command_has_an_example_a_man_section_and_a_reference() {
  needs man
  MANWIDTH=200 man --warnings -l "$BUILD/share/man/man1/autobuild.1" >manual 2>"$ERR"
  [[ ! -s $ERR && $(all_commands | wc -l) -ge 15 ]]
  for command in $(all_commands); do
    expect 0 autobuild "$command" --help
    example=$(sed -n 's/^Example: //p' "$OUT")
    [[ $example == "autobuild $command "* ]]
    grep -qF -- "$example" manual
    while read -r flag; do
      grep -qF -- "$flag" manual
      grep -rqF --include='*.md' -- "$flag" "$SOURCE/docs"
      [[ $(grep -v ^Example "$OUT") == *"$flag"* ]]
    done < <(grep -oE -- '--[a-z-]+' "$OUT" | grep -v help)
  done
  [[ $(autobuild --version) == "autobuild $(sed -n 's/^project(autobuild VERSION \([0-9.]*\).*/\1/p' "$SOURCE/CMakeLists.txt")" ]]
}

case_bash_completes() {
  # shellcheck disable=SC1091
  source "$BUILD/share/bash-completion/completions/autobuild"
  completions() {
    COMP_WORDS=(autobuild "$@") COMP_CWORD=$# COMPREPLY=()
    _autobuild autobuild "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
  }
  [[ $(completions ex) == 'exec export' && $(completions tune --bud) == --budget ]]
  [[ $(completions export --format m) == 'make meson' && -z $(completions exec -- make --p) ]]
}

case_zsh_completes() {
  needs zsh
  FUNCTIONS=$BUILD/share/zsh/vendor-completions timeout 60 zsh -f >"$OUT" <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'fpath=($FUNCTIONS $fpath); autoload compinit; compinit -D -u; autobuild() { print "got:${*}:end" }; print ready$?'
zpty -r shell line '*ready0*'
zpty -w shell $'autobuild expo\t--form\tme\t'
zpty -r shell line '*got:e*:end*'
print -r -- $line
END
  said 'got:export --format meson:end'
}

case_no_color_leaves_out_escape_sequences() {
  needs script
  plain_project
  NO_COLOR=1 TERM=xterm expect 0 script -qec 'autobuild profile' /dev/null
  not said $'\033'
}

case_the_schema_agrees_with_the_parser() {
  /usr/bin/python3 -c 'import jsonschema' 2>/dev/null || skip python3-jsonschema
  schema=$SOURCE/docs/autobuild.schema.json
  accepted() { /usr/bin/python3 -m jsonschema "${@/#/--instance=}" "$schema" 2>"$ERR"; }
  # The reference's example has every key, and the parser complains of the missing project only.
  sed -n '/^```jsonc/,/^```/{/```/!p}' "$SOURCE/docs/usage.md" | sed -E 's#(^| )// .*##' >autobuild.json
  json "(keys - [\"\$schema\"]) == $(jq '.properties | keys - ["$schema"]' "$schema")" autobuild.json
  for key in flags verify metric origin; do json "(.$key | keys) == $(jq ".properties.$key.properties | keys" "$schema")" autobuild.json; done
  accepted autobuild.json "$SOURCE"/examples/*/autobuild.json "$SOURCE"/datasets/corpus/*/autobuild.json
  expect 2 autobuild check
  said 'no autobuild.lock.json'
  lock "$GCC" -O3
  jq '.processors[].winner = null' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild check
  for wrong in '{"runs": "a"}' '{"verify": {"stdout": 1}}' '{"metric": {"pattern": "(a)"}}' '{"run": [{"weight": 1}]}'; do
    echo "$wrong" >autobuild.json
    not accepted autobuild.json
    expect 2 autobuild check
  done
}

# On a project whose gain no clock has to show.
case_the_walk_through_runs() {
  export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
  clang_wins </dev/null
  jq '.flags.never = ["lto", "polly", "unroll"]' autobuild.json >edited && mv edited autobuild.json
  git init -q
  sed -n '/^```sh/,/^```/{/```/!p}' "$SOURCE/docs/walkthrough.md" >"$SCRATCH/steps"
  expect 0 sh -ex "$SCRATCH/steps"
  said 'The gain holds'
  built_by_clang app
  [[ -s report.html && $(git ls-files) == *autobuild.lock.json*tuned.mk* ]]
}

case_each_stored_format_still_opens() {
  cp -r "$SOURCE/tests/formats/1/." .
  mkdir .autobuild && mv journal.json tuning.json .autobuild
  expect 0 autobuild export --format shell --processor "$(jq -r '.processors | keys[0]' autobuild.lock.json)" --json
  # The winner is whole, and has gained only the flags that keep GCC 12.2 from fusing and untrained code fast.
  local added=' -fprofile-partial-training'
  [[ $(gcc-12 -dumpfullversion) != 12.2.* ]] || added=" -mno-fma -mno-fma4 -mno-avx512f$added"
  json "$(jq --arg added "$added" '.processors[].winner | .flags.c += $added | del(.replaces)' autobuild.lock.json) ==
    (.winner | del(.replaces, .flags.semantics))"
  expect 0 autobuild report
  [[ $(autobuild run n=8000 keys=100 --dry-run) == method=counting ]]
  expect 0 autobuild eval --plans collected-plan.json --json
  json '.plans == 1'
  expect 2 autobuild replay 99
  said "had $(jq '.trials | length' .autobuild/journal.json) trials"
  expect 0 autobuild train dataset.jsonl --output new-model.json --json
  # Every row loads. Those with a new target may owe their gain to fused multiply-add, and do not train.
  json ".rows == $(grep '"measurement"' dataset.jsonl | grep -vc '"target"') and (.warnings | length) == 1"
  install -D machine.json "$XDG_DATA_HOME/autobuild/machines/$(jq -r .result.processor.type .autobuild/tuning.json).json"
  expect 0 autobuild report
  grep -q '"barrier_ns":[0-9]' .autobuild/report.html
  plain_project
  expect 0 autobuild recommend --model model.json --json
  json '(.picks | length) == 5'
}
