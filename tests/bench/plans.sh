# shellcheck shell=bash
# The benchmarks of plans, for run.sh.
: "${top:?}"

bench_plan() {
  cp -r "$top/examples/sorting/." .
  for seed in 1 2 3; do autobuild plan --test 200 --seed "$seed" --json 2>/dev/null; done | jq -r '
    "\(.inputs) inputs in \(.seconds | round) s, \([.tree | .. | .run? // empty] | "\(length) leaves of \(unique | length)") variants; " + (.test |
    "within 5%: \(.within_5_percent * 100)%; total over the best: \(.total_over_best), and with one variant \(.best_single.total_over_best)")'
  autobuild export --format header --output plan.h >/dev/null
  gcc -O2 -include plan.h "$top/tests/bench/programs/dispatch.c" -o dispatch -lm && ./dispatch
  # The same plan for a program that only sleeps, so that all of the difference is the choosing and the learning.
  echo 'int usleep(unsigned); int main(void) { return usleep(8000); }' >sort.c
  make -s
  compare 'run, the program alone' 'autobuild run n=500 keys=500' './sort radix 500 500'
  compare 'run, the program in a shell' 'autobuild run n=500 keys=500' 'sh -c "./sort radix 500 500"'
}

two_sorts() {
  cp -r "$top/examples/sorting/." .
  jq -n '{run: "./sort {method} {n} 1000000", variants: {method: ["insertion", "merge"]}, inputs: {n: {min: 16, max: 2048, scale: "log"}}}' >autobuild.json
}

bench_quick_plan() {
  two_sorts
  autobuild plan --budget 35s --test 40 --json 2>/dev/null |
    jq -r '"\(.tree | tojson) from \(.inputs) inputs in \(.seconds | round) s; within 5% on \(.test.within_5_percent * 100)% of 40"'
}

bench_online() {
  two_sorts
  # The merge sort does its work twice when it is told to.
  jq '.run = "./sort {method} {n} 1000000; [ {method}$SLOW != merge1 ] || ./sort {method} {n} 1000000"' autobuild.json >edited
  mv edited autobuild.json
  local n runs
  n=$(autobuild plan --budget 35s --json 2>/dev/null | jq '.tree.below * 1.4 | round')
  for _ in $(seq 100); do autobuild run "n=$n" >/dev/null 2>&1; done
  echo "after 100 runs as planned at n=$n: $(autobuild run "n=$n" --dry-run), factors $(jq -c '.machines[].factors' autobuild.plan.json)"
  for ((runs = 0; runs < 100; ++runs)); do
    [[ $(autobuild run "n=$n" --dry-run) == method=merge ]] || break
    SLOW=1 autobuild run "n=$n" >/dev/null 2>&1
  done
  echo "with the merge sort twice as slow: $(autobuild run "n=$n" --dry-run) after $runs runs"
}

bench_hybrid() {
  cp "$top/tests/bench/programs/shares.c" .
  jq -n '{build: "gcc -O2 -pthread shares.c -o app", run: "./app {quick} {slow}", variants: {split: {shares: ["quick", "slow"]}}}' >autobuild.json
  for _ in 1 2 3 4 5; do autobuild plan --json 2>/dev/null | jq -r '.balances[0] | "\(.value | split(",")[0]) \(.runs)"'; done >found
  gcc -O2 -pthread shares.c -o app
  local shares
  shares=$({ cut -d ' ' -f 1 found; seq 0.70 0.0125 0.80; } | paste -sd ,)
  for block in 1 2 3 4 5 6 7; do hyperfine -N --runs 1 -L share "$shares" './app {share}' --export-json "block$block.json" >/dev/null 2>&1; done
  jq -rs --arg runs "$(cut -d ' ' -f 2 found | sort -n | tail -1)" '[.[].results] | transpose | map({share: .[0].parameters.share, time: (map(.median) | sort | .[3])}) |
    min_by(.time) as $best | "best share \($best.share); found in \($runs) runs: " + (.[:5] | map("\(.share) (\(.time / $best.time * 1000 | round / 1000)x)") | join(", "))' block*.json
}
