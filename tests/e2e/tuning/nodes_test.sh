# shellcheck shell=bash disable=SC2016
# One tuning on several nodes of a real Slurm.
# shellcheck source=slurm.sh
source "$SOURCE/tests/e2e/tuning/slurm.sh"

# The files of the workers' reports that hold a finished trial.
reporting_nodes() { grep -l '"trial"' .autobuild/slurm/search-*/reports/* 2>/dev/null | wc -l; }
both_have_reported() { [[ $(reporting_nodes) == 2 ]]; }

# kill_node NAME: ends its daemon and all of its jobs' processes at once, and lets the controller know.
kill_node() {
  local processes
  mapfile -t processes < <(grep -lszx "SLURMD_NODENAME=$1" /proc/[0-9]*/environ | xargs grep -lszx "SLURM_CONF=$SLURM_CONF" | cut -d/ -f3)
  kill -KILL "$(cat "$SCRATCH/slurm/slurmd-$1.pid")" "${processes[@]}" 2>/dev/null || true
  scontrol update "nodename=$1" state=down reason=killed
}

node_of_coordinator() {
  local process
  process=$(pgrep -of "tune --results $(readlink .autobuild/slurm/search-*/coordinator)")
  sed -zn 's/^SLURMD_NODENAME=//p' "/proc/$process/environ" | tr -d '\0'
}

no_job_runs() { [[ -z $(squeue --noheader --states PENDING,RUNNING) ]]; }

case_the_coordinators_node_is_killed_half_way() {
  start_slurm 2
  clang_wins '{flags: {never: ["lto"]}}' <<<'usleep(50000);'
  autobuild tune --slurm --nodes 2 --places 1 --trials 12 --json >"$OUT" 2>"$ERR" &
  local driver=$!
  await both_have_reported
  cat .autobuild/slurm/search-*/reports/* | jq -s 'map(.trial.configuration // empty)' >"$SCRATCH/finished"
  kill_node "$(node_of_coordinator)"
  wait $driver
  said 'was lost'
  [[ $(grep -c submit\  "$ERR") == 1 ]]
  json '.status == "improved" and (.placements | length == 1)'
  json "$(cat "$SCRATCH/finished") - [.trials[].configuration] == []" "$(jq -r '.placements[0].result' "$OUT")"
  await no_job_runs
  expect 0 autobuild exec -- make
  built_by_clang app
}

case_a_node_of_an_allocation_is_killed() {
  start_slurm 2
  clang_wins '{flags: {never: ["lto"]}}' <<<'usleep(50000);'
  salloc --no-kill --nodes 2 --exclusive --mem=0 autobuild tune --slurm --nodes 2 --places 1 --trials 12 --json >"$OUT" 2>"$ERR" &
  local driver=$!
  await both_have_reported
  kill_node "$(node_of_coordinator)"
  wait $driver
  said 'was lost'
  json '.status == "improved"'
  await no_job_runs
}

one_has_reported() { [[ $(reporting_nodes) == 1 ]]; }

case_the_last_task_is_lost_and_submitted_again() {
  start_slurm 2
  clang_wins '{flags: {never: ["lto"]}}' <<<'usleep(50000);'
  in_front_of sbatch <<<'[[ $* == *--array=0-0* ]] || { echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; }'
  PATH=$SCRATCH/site:$PATH autobuild tune --slurm --nodes 2 --places 1 --trials 8 --json >"$OUT" 2>"$ERR" &
  local driver=$!
  await one_has_reported
  cat .autobuild/slurm/search-*/reports/* | jq -s 'map(.trial.configuration // empty)' >"$SCRATCH/finished"
  kill_node "$(node_of_coordinator)"
  wait $driver
  [[ $(grep -c submit\  "$ERR") == 2 ]]
  json '.status == "improved"'
  json "$(cat "$SCRATCH/finished") - [.trials[].configuration] == []" "$(jq -r '.placements[0].result' "$OUT")"
}

case_a_submit_limit_leaves_fewer_nodes() {
  start_slurm 2
  clang_wins </dev/null
  in_front_of sbatch <<<'[[ $* == *--array=0-0* ]] || { echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; }'
  PATH=$SCRATCH/site:$PATH expect 0 autobuild tune --slurm --nodes 2 --trials 2 --json
  json '.status == "improved"'
  [[ $(grep -c submit\  "$ERR") == 1 ]]
}

case_an_allocation_is_used_as_it_is() {
  start_slurm 2
  clang_wins '{launcher: "srun -n 1", writable: [env.SHARED], flags: {never: ["lto"]},
               run: "echo $AUTOBUILD_NODES $SLURMD_NODENAME >>$SHARED/nodes; ./app"}' </dev/null
  in_front_of sbatch <<<'exit 1'
  PATH=$SCRATCH/site:$PATH expect 0 salloc --nodes 2 --exclusive --mem=0 autobuild tune --slurm --nodes 2 --trials 6 --json
  json '.status == "improved"'
  both_have_reported
  # Each task's ranks stayed on its own node.
  [[ $(sort -u "$SHARED/nodes") == $'n1 n1\nn2 n2' ]]
  expect 2 salloc --nodes 1 autobuild tune --slurm --nodes 2
  said 'more than the 1 node of this allocation'
  await queue_is_empty
}

case_a_job_whose_ranks_span_two_nodes() {
  start_slurm 2
  clang_wins '{launcher: "srun -N 2 -n 2", writable: [env.SHARED], run: "touch $SHARED/$SLURMD_NODENAME; ./app"}' </dev/null
  expect 0 autobuild tune --slurm --trials 1 --json
  json '.status == "improved"'
  [[ $(ls "$SHARED") == $'n1\nn2' ]]
  expect 2 autobuild tune --slurm --nodes 1
  said 'at least the 2 that the launcher asks for'
}
