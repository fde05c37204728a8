# shellcheck shell=bash disable=SC2016

junit() { [[ $(xmllint --xpath "$1" result.xml) == "$2" ]]; }
edit_lock() { jq "$@" autobuild.lock.json >edited && mv edited autobuild.lock.json; }

case_check_passes_and_fails_for_the_right_reasons() {
  needs xmllint
  clang_wins </dev/null
  expect 2 autobuild check
  said 'no autobuild.lock.json'
  expect 0 autobuild tune --trials 1 --summary result.md --junit result.xml
  grep -q '^\*\*2.00× faster' result.md
  junit 'count(//testcase)' 2
  cp autobuild.lock.json "$SCRATCH/lock"
  cp main.c "$SCRATCH/main.c"
  check=(autobuild check --json --summary result.md --junit result.xml)

  expect 0 "${check[@]}"
  json '.status == "passed" and .outcome == "holds" and .speedup.estimate > 1.99 and .warnings == []'
  junit 'string(//testsuite/@failures)' 0

  sed -i 's/cost 5.0/cost 10.0/' main.c
  expect 1 "${check[@]}"
  json '.outcome == "gone"'
  junit 'string(//testcase[failure]/@name)' 'the locked configuration is faster'

  sed 's/puts("cost 5.0")/puts("<b>\&|\\1\\377"); &/' "$SCRATCH/main.c" >main.c
  expect 1 "${check[@]}"
  json '.outcome == "wrong-output"'
  junit 'contains(//failure, "<b>&|")' true
  grep -qF '\<b\>\&\|' result.md

  sed 's/puts("cost 5.0")/broken here/' "$SCRATCH/main.c" >main.c
  expect 1 "${check[@]}"
  json '.outcome == "build-failed" and (.reason | test("broken"))'

  echo 'not C' >main.c
  expect 1 "${check[@]}"
  junit 'contains(//failure, "own build")' true
  cmp autobuild.lock.json "$SCRATCH/lock"
}

case_check_warns_of_another_compiler_settings_and_processor() {
  clang_wins </dev/null
  expect 0 autobuild tune --trials 1
  edit_lock '.processors[].winner.compiler_version = "19.0.0"'
  jq '.run = "./app large"' autobuild.json >edited && mv edited autobuild.json
  mkdir below && cd below || return
  expect 0 autobuild check
  said 'made with clang-19 19.0.0'
  said 'differs from the lock in "run"'
  cd .. || return
  edit_lock '.processors |= with_entries(.key = "other-type")'
  expect 0 autobuild check --json
  json '.status == "skipped" and (.warnings[0] | test("no entry.*other-type"))'
}

stale_profile_is_noticed_and_refreshed() {
  makefile ''
  program <<<'for (int i = 0; i < argc; ++i) puts("sum 42"); printf("cost %d\n", COST);'
  sed -i '1i #ifndef COST\n#define COST 10\n#endif' main.c
  settings "{metric: {pattern: \"cost (.*)\", better: \"lower\"}, compilers: [\"$1\"], flags: {always: [\"-DCOST=5\"]}}"
  lock "$1" -O3
  edit_lock '.processors[].winner.options.pgo = "on"'
  expect 0 autobuild tune --trials 1
  cp autobuild.lock.json "$SCRATCH/lock"
  sed -i '1i /* a comment */' main.c
  expect 0 autobuild check
  not said stale
  expect 0 autobuild tune --trials 3 --json
  json '.status == "improved" and .lock == {changed: false, trial: 1} and .finalist == 1'
  cmp autobuild.lock.json "$SCRATCH/lock"

  sed -i 's/puts("sum 42");/{ if (argv[i][0] == 1) abort(); if (argv[i][1] == 2) exit(3); & }/' main.c
  expect 0 autobuild check
  said 'profile is stale'
  expect 0 autobuild tune --trials 3
  said 'brought up to date'
  json "$(jq '.processors[].winner | {options, profile}' "$SCRATCH/lock") as \$old |
        .processors[].winner | .options == \$old.options and .profile != \$old.profile" autobuild.lock.json
  [[ $(find autobuild.profiles -mindepth 1 -maxdepth 1 | wc -l) == 1 ]]
  expect 0 autobuild check
  not said stale
}

case_stale_gcc_profile_is_noticed_and_refreshed() { stale_profile_is_noticed_and_refreshed "$GCC"; }

case_stale_clang_profile_is_noticed_and_refreshed() { stale_profile_is_noticed_and_refreshed "$CLANG"; }

case_tune_replaces_the_lock_only_for_a_reason() {
  clang_wins "{compilers: [\"$GCC\", \"$CLANG\"], flags: {never: [\"pgo\"]}}" </dev/null
  expect 0 autobuild tune --trials 4
  before=$(stat -c %i,%y autobuild.lock.json)
  expect 0 autobuild tune --trials 0
  expect 0 autobuild tune --trials 4 --seed 2 --budget 5m
  said 'is as it was'
  [[ $(stat -c %i,%y autobuild.lock.json) == "$before" ]]

  sed -i 's/cost 5.0/cost 10.0/' main.c
  expect 0 autobuild tune --trials 2
  json '.processors[].status == "no-gain"' autobuild.lock.json
}

# entry TYPE SPEEDUP: sets that entry of the lock, with a profile of its own.
entry() {
  mkdir -p "autobuild.profiles/$1-$2"
  echo "$2" >"autobuild.profiles/$1-$2/a.gcda"
  edit_lock --arg type "$1" --argjson gain "$2" '.processors[$type] = (first(.processors[]) |
    .speedup = {estimate: $gain, low: $gain, high: $gain} | .winner.profile = "\($type)-\($gain)")'
}

has_entries() {
  local type
  json "(.processors | map_values(.speedup.low) | {a, b, c}) == $1" autobuild.lock.json
  for type in a b c; do
    [[ $(cat "autobuild.profiles/$(jq -r ".processors.$type.winner.profile" autobuild.lock.json)/a.gcda") == $(jq -n "$1.$type") ]]
  done
}

case_locks_from_other_machines_merge() {
  lock "$CLANG" -O3
  entry a 5
  for copy in one two; do cp -r . "$SCRATCH/$copy"; done
  (cd "$SCRATCH/one" && entry a 3 && entry b 4)
  (cd "$SCRATCH/two" && entry b 2 && entry c 6)
  mv "$SCRATCH/two/autobuild.profiles" "$SCRATCH/lost"
  cp autobuild.lock.json "$SCRATCH/lock"
  expect 2 autobuild merge "$SCRATCH/one" "$SCRATCH/two"
  said 'two.*missing'
  cmp autobuild.lock.json "$SCRATCH/lock"
  mv "$SCRATCH/lost" "$SCRATCH/two/autobuild.profiles"
  expect 0 autobuild merge "$SCRATCH/one" "$SCRATCH/two/autobuild.lock.json"
  said '^b: from .*one, which has the surest gain'
  has_entries '{a: 3, b: 4, c: 6}'
}

case_a_conflict_in_git_is_settled() {
  export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test
  commit() { git add -A && git commit -qm change; }
  lock "$CLANG" -O3
  entry a 5
  git init -qb main && commit
  git checkout -qb other && entry a 3 && entry b 4 && commit
  git checkout -q main && entry a 2 && entry c 6 && commit
  expect 1 git merge other
  expect 2 autobuild exec -- true
  said 'autobuild merge'
  expect 0 autobuild merge
  has_entries '{a: 3, b: 4, c: 6}'
}

case_the_github_action_runs() {
  clang_wins "{compilers: [\"$CLANG\"], flags: {never: [\"pgo\", \"lto\", \"polly\"]}}" </dev/null
  export GITHUB_OUTPUT=$SCRATCH/outputs GITHUB_STEP_SUMMARY=$SCRATCH/summary INPUT_JUNIT='a b;$c.xml' INPUT_BUDGET=15s
  step=$SOURCE/integrations/github/run.sh
  INPUT_COMMAND=tune expect 0 "$step"
  INPUT_COMMAND=check INPUT_BUDGET='' expect 0 "$step"
  grep -q 'The gain holds' "$GITHUB_STEP_SUMMARY"
  sed -i 's/cost 5.0/cost 10.0/' main.c
  INPUT_COMMAND=check expect 1 "$step"
  grep -q '<failure' "$INPUT_JUNIT"
  [[ $(xargs <"$GITHUB_OUTPUT") == 'status=improved changed=true status=passed changed=false status=failed changed=false' ]]
  INPUT_COMMAND='check; true' expect 2 "$step"
}

case_the_example_workflows_are_valid() {
  PATH=$BUILD/tools/bin:$PATH
  needs actionlint
  git init -q
  mkdir -p .github/workflows tools/autobuild
  cp -r "$SOURCE/integrations" tools/autobuild
  cp "$SOURCE/integrations/github/workflow.yml" .github/workflows
  expect 0 actionlint
  sed -i 's/outputs.changed/outputs.absent/' .github/workflows/workflow.yml
  expect 1 actionlint
}

case_the_gitlab_jobs_are_valid_and_run_in_order() {
  PATH=$PATH:$BUILD/tools/bin
  needs check-jsonschema
  local jobs=$SOURCE/integrations/gitlab/gitlab-ci.yml job
  expect 0 check-jsonschema --builtin-schema vendor.gitlab-ci "$jobs"
  sed 's/when: always/when: often/' "$jobs" >"$SCRATCH/wrong.yml"
  expect 1 check-jsonschema --builtin-schema vendor.gitlab-ci "$SCRATCH/wrong.yml"
  /usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' <"$jobs" >"$SCRATCH/jobs"
  clang_wins '{budget: "15s", flags: {never: ["pgo", "lto", "polly"]}}' </dev/null
  # The submodule's setup only links to this build.
  mkdir -p tools/autobuild/scripts
  echo 'ln -sfn "$BUILD" tools/autobuild/build' >tools/autobuild/scripts/setup
  chmod +x tools/autobuild/scripts/setup
  for job in tune check; do
    PATH=/usr/bin:/bin expect 0 bash -ec "$(jq -r ".[.$job.extends].before_script[], .$job.script[]" "$SCRATCH/jobs")"
  done
  said 'The gain holds'
  test -s report.html -a -s "$(jq -r .check.artifacts.reports.junit "$SCRATCH/jobs")"
}

case_the_job_that_checks_installs_all_that_a_lock_may_need() {
  mkdir scripts tools
  cp "$SOURCE/scripts/setup" scripts
  cp -r "$SOURCE/integrations" .
  for tool in dpkg-query cmake; do printf '#!/bin/sh\n' >tools/$tool; done
  printf '#!/bin/sh\nprintf "%%s\\n" "$@" >>"$PACKAGES"\n' >tools/apt-get
  printf '#!/bin/sh\nexec "$@"\n' >tools/sudo
  chmod +x tools/*
  export GITHUB_PATH=/dev/null GITHUB_OUTPUT=/dev/null GITHUB_STEP_SUMMARY=/dev/null INPUT_JUNIT=junit.xml
  # No autobuild is on this PATH or is built, so the step fails after it has installed the packages.
  for job in check tune; do
    PATH=$PWD/tools:/usr/bin:/bin PACKAGES=$PWD/$job INPUT_COMMAND=$job expect 127 bash integrations/github/run.sh
  done
  [[ $(grep -vxFf check tune | sort | xargs) == 'libpapi-dev libtorch-dev libxgboost-dev llvm-19-dev node-d3' ]]
}
