# shellcheck shell=bash disable=SC2016
# shellcheck source=slurm.sh
source "$SOURCE/tests/e2e/tuning/slurm.sh"

# Standard input for clang_wins: the first run that finds the file "trap" takes it, says so, and hangs.
trap_run() {
  touch "$SHARED/trap"
  echo "if (rename(\"$SHARED/trap\", \"$SHARED/caught\") == 0) sleep(300);"
}

case_collect_resubmits_a_killed_task_and_counts_rows_once() {
  start_slurm 1
  mkdir -p "my projects"/{one,"t'wo \$x",three,broken}
  cd "my projects" || return
  (cd one && clang_wins </dev/null)
  (cd "t'wo \$x" && clang_wins </dev/null)
  (cd three && clang_wins '{writable: [env.SHARED]}' <<<"$(trap_run)")
  (cd broken && plain_project '{run: "false"}')
  autobuild collect . --slurm --partition first,second --output 'the %j\rows' --configurations 2 --rounds 2 --json >"$OUT" 2>"$ERR" &
  local driver=$!
  await test -e "$SHARED/caught"
  [[ $(squeue --noheader --states RUNNING --format %C) == 2 ]]
  [[ $(squeue --noheader --states RUNNING --Format tres-alloc:80) == *mem=4000M* ]]
  scancel "$(squeue --noheader --states RUNNING --format %i)"
  wait $driver
  said 'three on (first|second) was lost; submitting it again'
  json '[.programs[].status] | group_by(.) | map([.[0], length]) == [["failed", 2], ["measured", 3], ["skipped", 3]]'
  [[ $(cat 'the %j\rows'/*.jsonl | grep -c '"measurement"') == 6 ]]
  grep -q CANCELLED 'the %j\rows/.slurm/slurm.log'
  rm -r broken
  expect 0 autobuild collect . --slurm --partition first,second --output 'the %j\rows' --json
  json '[.programs[].status] == [range(6) | "skipped"]'
  not said submit
}

case_tune_merges_the_partitions_into_one_lock() {
  start_slurm 1
  clang_wins </dev/null
  lock "$CLANG" -O3
  jq '.processors |= {elsewhere: .[]}' autobuild.lock.json >other && mv other autobuild.lock.json
  expect 0 autobuild tune --slurm --partition first --partition second --constraint fast --trials 2 \
    --run './app "a b"' --configure '' --json
  json '.status == "improved" and [.placements[] | .partition, .locked] == ["first", true, "second", false]'
  json '.trials | length == 2' "$(jq -r '.placements[0].result' "$OUT")"
  json '.processors | length == 2 and has("elsewhere") and any(.settings.run == "./app \"a b\"")' autobuild.lock.json
  expect 0 autobuild exec -- make
  built_by_clang app

  cp autobuild.lock.json "$SCRATCH/before"
  expect 1 autobuild tune --slurm --run false
  said 'default +failed: '
  expect 1 autobuild tune --slurm --partition first,third
  said '[Ii]nvalid partition'
  await queue_is_empty
  cmp autobuild.lock.json "$SCRATCH/before"
  expect 2 autobuild tune --partition first
}

case_ranks_under_srun_are_confined_and_share_their_view() {
  start_slurm 1
  mkdir ../elsewhere && echo mine | tee kept >../elsewhere/kept
  # Each rank waits for the other's file, in shared memory and outside the project.
  cat >rank.sh <<END
rm -f $PWD/kept ../elsewhere/kept
./app >../elsewhere/result-\$SLURM_PROCID
touch /dev/shm/autobuild-test-$$-\$SLURM_PROCID
until [ -e ../elsewhere/result-\$((1 - SLURM_PROCID)) ] && [ -e /dev/shm/autobuild-test-$$-\$((1 - SLURM_PROCID)) ]; do sleep 0.01; done
END
  makefile ''
  program <<<$'#ifdef __clang__\nputs("43");\n#else\nputs("42");\n#endif'
  settings '{run: "sh rank.sh", launcher: "srun -n 2", timeout: "60s"}'
  before=$(fingerprint && cd ../elsewhere && fingerprint)
  attempt wrong-output "$CLANG"
  said 'elsewhere/result-0'
  expect 1 autobuild tune --launcher '' --run 'srun sh rank.sh'
  said 'what srun starts would not be confined'
  [[ $(fingerprint && cd ../elsewhere && fingerprint) == "$before" ]]
}

# ends_with STATUS PROCESS
ends_with() {
  local status=0
  wait "$2" || status=$?
  [[ $status == "$1" ]]
}

case_no_task_outlives_its_command() {
  start_slurm 1
  clang_wins '{writable: [env.SHARED]}' <<<"$(trap_run)"
  autobuild collect . --slurm --output "$SCRATCH/rows" >"$OUT" 2>"$ERR" &
  await test -e "$SHARED/caught"
  kill -KILL $!
  ends_with 137 $!
  mv "$SHARED/caught" "$SHARED/trap"
  autobuild collect . --slurm --output "$SCRATCH/rows" >"$OUT" 2>"$ERR" &
  await test -e "$SHARED/caught"
  said 'left behind'
  kill -TERM $!
  ends_with 143 $!
  await queue_is_empty
}

case_collect_stays_inside_the_limit_on_submitted_jobs() {
  start_slurm 1
  mkdir one two
  for name in one two; do (cd $name && plain_project); done
  in_front_of sbatch <<'END'
[[ $* =~ --array=0-([0-9]+) ]]
if (($(squeue --noheader --array | wc -l) + BASH_REMATCH[1] + 1 > LIMIT)); then
  echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2
  exit 1
fi
END
  other=$(sbatch --parsable --hold --wrap true)
  PATH=$SCRATCH/site:$PATH LIMIT=1 autobuild collect . --slurm --output "$SCRATCH/rows" --configurations 2 --rounds 2 --json >"$OUT" 2>"$ERR" &
  await grep -q 'waiting for room' "$ERR"
  scancel "$other"
  wait $!
  json '[.programs[].status] == ["measured", "measured"]'
  PATH=$SCRATCH/site:$PATH LIMIT=0 expect 1 autobuild collect . --slurm --output "$SCRATCH/more"
  said 'refuses even one job'
}

case_tasks_on_another_cluster_are_not_taken_for_lost() {
  start_slurm 1
  plain_project
  in_front_of sbatch <<<'unset SBATCH_CLUSTERS SLURM_CLUSTERS'
  in_front_of scontrol <<<'[[ $SLURM_CLUSTERS == far ]] || exit 1; unset SLURM_CLUSTERS'
  in_front_of squeue <<<'[[ $SLURM_CLUSTERS == far,other ]] || exit 0; unset SLURM_CLUSTERS; echo "CLUSTER: far"'
  PATH=$SCRATCH/site:$PATH SBATCH_CLUSTERS=far,other expect 0 autobuild collect . --slurm --output "$SCRATCH/rows" --configurations 2 --rounds 2
  not said 'lost|left behind'
}

case_time_in_the_queue_counts_against_no_timeout() {
  start_slurm 1
  plain_project
  # The first run of the program fills the node for longer than the timeout, so the next has to wait.
  settings '{run: "./app; rmdir $SHARED/once 2>/dev/null; true", launcher: "srun -n 1", timeout: "3s", writable: [env.SHARED]}'
  mkdir "$SHARED/once"
  { await test ! -e "$SHARED/once" && sbatch --exclusive --output /dev/null --wrap 'sleep 8'; } >/dev/null &
  attempt ok "$GCC" unroll=on
}
