# shellcheck shell=bash disable=SC2016
# Each limit that docs/usage.md states is tried at its value and one past it, in 256 MiB of address space.

grep -q 'AUTOBUILD_SANITIZE:BOOL=ON' "$BUILD/CMakeCache.txt" && skip 'a build without the address sanitizer'

capped() { (ulimit -v 262144 && exec timeout 60 "$@"); }

# settings_limit VALUE WORDS MAKE...: `MAKE N` writes settings with N of something. At VALUE they are read, and the command
# goes on to miss the Makefile. One more is refused, with these words.
settings_limit() {
  "${@:3}" "$1"
  expect 2 capped autobuild "${COMMAND:-tune}"
  said 'has no Makefile'
  "${@:3}" $(($1 + 1))
  expect 2 capped autobuild "${COMMAND:-tune}"
  said "$2"
}

from_jq() { jq -nc --argjson n "$2" "$1" >autobuild.json; }

padded_to() {
  echo -n '{"run": "./app"}' >autobuild.json
  head -c $(($1 - 16)) /dev/zero | tr '\0' ' ' >>autobuild.json
}

case_settings() {
  settings_limit 200 'limit is 200' from_jq '{run: "./app {v}", variants: {v: [range($n)]}}'
  # 10,001 is 73 times 137.
  settings_limit 10000 'limit of 10000 combinations' from_jq \
    '{run: "./app {a} {b}", variants: (if $n == 10000 then [100, 100] else [73, 137] end | {a: [range(.[0])], b: [range(.[1])]})}'
  settings_limit 200 '200' from_jq '{run: "./app", flags: {try: [range($n) | "-DN=\(.)"]}}'
  settings_limit 8 'limit of 8' from_jq \
    '{run: ("./app" + ([range($n) | " {n\(.)}"] | add)), inputs: ([range($n) | {"n\(.)": {min: 1, max: 9}}] | add)}'
  settings_limit 10000 'limit of 10000 keys' from_jq '{run: "./app", env: ([range($n) | {key: "V\(.)", value: "x"}] | from_entries)}'
  settings_limit $((4 << 20)) 'limit of 4 MiB' padded_to
}

case_nesting_in_a_lock() {
  nested() { jq -nc --argjson n "$1" '{version: 1, processors: {}, note: (reduce range($n - 1) as $_ (0; [.]))}' >autobuild.lock.json; }
  nested 64
  expect 0 capped autobuild exec -- true
  nested 65
  expect 2 capped autobuild exec -- true
  said 'limit of 64 levels'
}

case_matrices() {
  matrix() { printf '%%%%MatrixMarket matrix coordinate pattern general\n%%%*s\n%d %d 2\n1 1\n%d %d\n' "$1" '' "$2" "$2" "$2" "$2" >a.mtx; }
  matrix 0 $((1 << 28))
  expect 0 capped autobuild sample a.mtx --fraction 1
  expect 0 capped autobuild sample a.mtx
  matrix 0 $(((1 << 28) + 1))
  expect 2 capped autobuild sample a.mtx --fraction 1
  said '268,?435,?456'
  matrix $(((1 << 20) - 1)) 3
  expect 0 capped autobuild sample a.mtx --fraction 1
  matrix $((1 << 20)) 3
  expect 2 capped autobuild sample a.mtx --fraction 1
  said 'limit of 1 MiB'
}

case_response_files() {
  program </dev/null
  lock "$GCC" -O3
  for level in $(seq 32); do echo "@$((level + 1))" >"$level"; done
  echo -DA >./33
  expect 0 capped autobuild exec -- gcc -c main.c @2
  expect 1 capped autobuild exec -- gcc -c main.c @1
  said 'limit of 32'
  printf '@33\n%.0s' $(seq 1999) >many
  expect 0 capped autobuild exec -- gcc -c main.c @many
  expect 1 capped autobuild exec -- gcc -c main.c @many @33
  said 'limit of 2000'
}

# The files are sparse, so they cost no disk.
case_a_file_that_a_run_writes() {
  plain_project "{run: \"./app && truncate -s $((1 << 30)) large\", verify: {files: []}}"
  attempt ok "$GCC"
  expect 0 capped autobuild replay 1
  jq ".settings.run = \"./app && truncate -s $(((1 << 30) + 1)) large\"" .autobuild/journal.json >edited
  mv edited .autobuild/journal.json
  expect 2 capped autobuild replay 1
  said 'limit of 1 GiB'
}

# plan_limit VALUE WORDS MAKE...: the same for `plan`.
plan_limit() { COMMAND=plan settings_limit "$@"; }

with_files() {
  rm -rf data && mkdir data && (cd data && seq "$1" | xargs touch)
  echo '{"run": "./app {v} {f}", "variants": {"v": [1, 2]}, "inputs": {"f": {"files": ["data/*"]}}}' >autobuild.json
}

with_properties() {
  with_files 4
  jq --arg command "seq -f 'p%g 1' $1 #" '.inputs.f.properties = $command' autobuild.json >edited && mv edited autobuild.json
}

case_plans() {
  # 201 is 3 times 67.
  plan_limit 200 "plan's limit is 200" from_jq '{run: "./app {a} {b} {n}", inputs: {n: {min: 1, max: 9}},
    variants: (if $n == 200 then [2, 100] else [3, 67] end | {a: [range(.[0])], b: [range(.[1])]})}'
  plan_limit 1000 'limit is 1000' with_files
  plan_limit 32 'limit of 32 properties' with_properties
}

case_a_line_of_a_dataset() {
  padded_dataset() {
    local first
    first=$(head -n 1 "$SOURCE/tests/formats/1/dataset.jsonl")
    { printf '{%*s%s\n' $(($1 - ${#first})) '' "${first:1}" && tail -n +2 "$SOURCE/tests/formats/1/dataset.jsonl"; } >rows.jsonl
  }
  padded_dataset $((1 << 20))
  # The network's libraries alone take more address space than the cap.
  expect 0 autobuild train rows.jsonl --output model.json
  not said limit
  padded_dataset $(((1 << 20) + 1))
  expect 0 autobuild train rows.jsonl --output model.json
  said 'line 1: longer than the limit of 1 MiB'
}
