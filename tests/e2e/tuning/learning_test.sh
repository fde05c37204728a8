# shellcheck shell=bash disable=SC2016

case_collect_train_and_eval() {
  for name in one two three; do
    mkdir $name
    (cd $name && clang_wins "{compilers: [\"$GCC\", \"$CLANG\"]}" <<<"puts(\"$name\");")
  done
  mkdir broken && (cd broken && plain_project '{run: "false"}')
  expect 0 autobuild collect . --output data --configurations 3 --rounds 2 --json
  json '[.programs[].status] == ["failed", "measured", "measured", "measured"]'
  [[ $(cat data/*.jsonl | jq -s 'map(select(.kind == "measurement") | .speedup == (if .configuration.toolchain == "clang-19" then 2 else 1 end)) | length == 9 and all') == true ]]
  grep -q false data/failures/broken.*.log
  expect 0 autobuild collect one --output data --json
  json '.programs[0].status == "skipped"'
  expect 0 autobuild eval data --json
  json '.programs == 3 and .oracle == 2 and .methods["fixed-list"].speedup_at["1"] == 2'
  expect 0 autobuild train data --force
  # A fourth program like the others leaves both models with the same picks, and a tie replaces nothing.
  jq -c '.program = "four"' data/one.*.jsonl >four.jsonl
  expect 0 autobuild train data four.jsonl --json
  json '.comparison.new == .comparison.old and .replaced == false and .programs == 3'
  cd one || return
  expect 0 autobuild recommend --top 1 --json
  json '.picks[0].configuration.toolchain == "clang-19"'
  expect 0 autobuild tune --trials 3
  expect 0 autobuild train --force --json
  json ".programs == $(jq .programs "$SOURCE/selector/default-model.json") + 1"
  expect 0 autobuild recommend --top 1 --json
  json '(.similar_programs | length) == 3 and (.picks[0].reasons | keys) == .selected'
  json '.picks[0] | .interval.low < .predicted and .predicted < .interval.high'
}

case_collect_goes_beyond_the_common_set() {
  clang_wins '{run: "false", origin: {suite: "Mine", version: "1.0"}}' </dev/null
  expect 1 autobuild collect . --output "$SCRATCH/rows"
  [[ -n $(ls "$SCRATCH/rows/failures") ]]
  clang_wins '{origin: {suite: "Mine", version: "1.0"}}' </dev/null
  expect 0 autobuild collect . --output "$SCRATCH/rows" --configurations 34 --rounds 2
  [[ -z $(ls "$SCRATCH/rows/failures") ]]
  jq -s . "$SCRATCH"/rows/*.jsonl >"$OUT"
  json '.[0].origin.suite == "Mine"'
  json '.[1:] | map(.common // false) == [range(34) | . < 32] and (map(.configuration) | unique | length) == 34'
  json '.[1:] | all(.sets == [2, 2])'
  not grep -qF "$SCRATCH" "$OUT"
}

case_collect_refines_the_recipes_of_a_marked_application() {
  clang_wins "{compilers: [\"$GCC\"], origin: {application: true}}" </dev/null
  expect 2 autobuild collect . --output "$SCRATCH/rows" --configurations 12 --refinements 3
  grep -q 'must leave 10 of the 12' "$ERR"
  expect 0 autobuild collect . --output "$SCRATCH/rows" --configurations 12 --refinements 2 --rounds 2
  jq -s . "$SCRATCH"/rows/*.jsonl >"$OUT"
  json '.[0].origin.application and (.[1:] | map(.common // false) == [range(12) | . < 10])'
}

case_collect_keeps_the_cause_of_a_failed_row_and_none_of_its_text() {
  clang_wins "{compilers: [\"$GCC\"]}" <<<$'#ifdef __AVX__\nconfidential_name = 1;\n#endif'
  grep -qw avx /proc/cpuinfo || skip 'a processor with AVX'
  expect 0 autobuild collect . --output "$SCRATCH/rows" --configurations 6 --rounds 2
  jq -s '.[1:]' "$SCRATCH"/rows/*.jsonl >"$OUT"
  json 'map(.cause == (if .configuration.options.target then "build-error" else null end)) | length == 6 and all'
  not grep -q confidential "$SCRATCH"/rows/*.jsonl
  expect 0 autobuild collect . --output "$SCRATCH/rows" --profile-only
  grep -q 'target=host.*confidential_name' "$SCRATCH"/rows/failures/*.log
}

case_the_shipped_data_opens_in_pandas_as_documented() {
  /usr/bin/python3 -c 'import pandas' 2>/dev/null || skip python3-pandas
  cd "$SOURCE" || return
  expect 0 /usr/bin/python3 -c "$(sed -n '/^```python/,/^```/{/```/!p}' docs/dataset.md; echo 'print(len(rows))')"
  [[ $(tail -n 1 "$OUT") == $(cat datasets/measurements/*.jsonl | grep -c '"kind":"measurement"') ]]
}
