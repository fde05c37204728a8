# shellcheck shell=bash disable=SC2016
# Trials that run side by side on this machine's cores.

needs_two_cores() { (($("$BUILD/libexec/autobuild/autobuild-cores" | wc -l) >= 2)) || skip 'two cores'; }

case_workers_share_one_search_and_the_finalist_has_all_cores() {
  needs_two_cores
  clang_wins '{flags: {never: ["lto"]}}' <<<'fflush(stdout); if (system("sleep 0.1") != 0) return 1;'
  # Each build leaves its cores in its log.
  sed -i 's/^\t$(CC)/\tgrep Cpus_allowed_list \/proc\/self\/status; $(CC)/' Makefile
  before=$(fingerprint)
  expect 0 autobuild tune --places 2 --trials 8 --json
  said '2 trials run side by side'
  not said 'stopped early'
  json '.status == "improved" and (.trials | length == 8 and (map(.configuration) | unique | length) == 8)'
  [[ $(cat .autobuild/logs/trial-*.log | grep ^Cpus_allowed_list | sort -u | grep -cvxF "$(grep Cpus_allowed_list /proc/self/status)") == 2 ]]
  [[ $(fingerprint) == "$before" ]]
  not pgrep -f "$SCRATCH/cache"
  expect 0 autobuild exec -- make
  built_by_clang app
}

case_a_job_that_notices_its_cores_runs_one_trial_at_a_time() {
  needs_two_cores
  clang_wins <<<'fflush(stdout); if (system("nproc") != 0) return 1;'
  expect 0 autobuild tune --places 2 --trials 2 --json
  said 'does not run correctly beside its own copies'
  json '.status == "improved"'
}

case_no_worker_outlives_a_killed_tuning() {
  needs_two_cores
  clang_wins </dev/null
  autobuild tune --places 2 --seed $$ >"$OUT" 2>"$ERR" &
  await grep -q 'trial 2' "$ERR"
  [[ $(pgrep -cf "tune --places 2 --seed $$") == 2 ]]
  kill -KILL $!
  await not pgrep -f "tune --places 2 --seed $$|$SCRATCH/cache"
  expect 0 autobuild tune --places 2 --trials 6
  said 'resuming the last tuning'
}
