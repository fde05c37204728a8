# shellcheck shell=bash disable=SC2016

METRIC='metric: {pattern: "cost ([0-9.]+)", better: "lower"}'

# By its own metric, "small" wins below n = 1000, and "large" above. Standard input is more of main.
crossing_project() {
  makefile ''
  {
    echo 'const double n = atof(argv[2]);'
    cat
    printf '%s\n' 'printf("sum %.0f\ncost %f\n", 2 * n, argv[1][0] == 115 ? 1 + n * n / 1e4 : 51 + n / 20);'
  } | program
  settings "{$METRIC, run: \"./app {method} {n}\", variants: {method: [\"small\", \"large\"]},
             inputs: {n: {min: 16, max: 16384, scale: \"log\"}}} + ${1:-{\}}"
}

picked() { autobuild run --dry-run "$@"; }

case_a_plan_finds_the_crossover_and_run_follows_it() {
  crossing_project <<'END'
if (argc > 3) { int c; while ((c = getchar()) != EOF) fputc(c, stderr); fclose(fopen("made", "w")); }
if (n == 77777) return 7;
END
  expect 2 autobuild run n=5
  said 'run `autobuild plan` first'
  jq '.run += " $MORE"' autobuild.json >edited && mv edited autobuild.json
  before=$(fingerprint)
  expect 0 autobuild plan --budget 1m --test 30
  said 'if n < (9[5-9][0-9]|10[0-5][0-9]): method=small'
  said 'within 5% of the best variant on 100.0% of 30'
  [[ $(fingerprint | grep -v autobuild.plan.json | grep -v '^\. ') == $(grep -v '^\. ' <<<"$before") ]]
  [[ $(picked n=900) == method=small && $(picked n=1.1e3) == method=large ]]

  expect 0 autobuild run n=100
  said 'building method=small'
  [[ $(<"$OUT") == $'sum 200\ncost 2.000000' ]]
  MORE=x expect 0 autobuild run n=2000 <<<typed
  [[ $(<"$OUT") == $'sum 4000\ncost 151.000000' && $(<"$ERR") == typed && -f made && ! -e app ]]
  expect 7 autobuild run n=77777
  said 'n=77777 is outside the planned range, 16 to 16384'
  expect 2 autobuild run m=1
  said 'did you mean "n"'
  sed -i 's/2 \* n/3 * n/' main.c
  for _ in 1 2 3 4; do autobuild run n=100 >>together 2>/dev/null & done
  wait
  [[ $(grep -c 'sum 300' together) == 4 && $(wc -l <.autobuild/runs.jsonl) == 6 ]]

  expect 0 autobuild export --format header --output plan.h
  echo 'int main(void) { return autobuild_plan_choose(5000) != AUTOBUILD_PLAN_LARGE; }' | gcc -include plan.h -x c - -o chooser
  ./chooser
  expect 0 autobuild eval --plans "$XDG_DATA_HOME/autobuild/plans" --json
  json '(.methods | keys) == ["nearest-neighbours", "network", "one-variant", "plan", "regression", "tree"]'
  json '.methods | .["one-variant"].offline.regret > 0.3 and all(.tree, .network, .regression; .offline.regret < 0.1 and .online.inputs == 30)'
}

case_a_variant_with_other_output_is_named_and_never_picked() {
  crossing_project '{variants: {method: ["small", "large", "wrong", "crash"]}}' <<'END'
if (argv[1][0] == 'c' && n > 100) abort();
if (argv[1][0] == 'w') return printf("sum %.0f\ncost 0.01\n", n > 3000 ? 1 : 2 * n), 0;
END
  expect 0 autobuild plan --json
  json '.rejected["method=wrong"] | test("wrong-output on n=[0-9]+: stdout")'
  json '.rejected["method=crash"] | test("crashed|killed")'
  json '.variants == [{method: "small"}, {method: "large"}]'
}

case_build_time_variants_and_files_are_planned() {
  makefile ''
  program <<'END'
int rows = 0;
if (fscanf(fopen(argv[1], "r"), "%d", &rows) != 1) return 1;
printf("rows %d\ncost %d\n", rows, WIDE ? 100 + rows : 1 + 3 * rows);
END
  sed -i '1i #ifndef WIDE\n#define WIDE 0\n#endif' main.c
  mkdir 'the data'
  for rows in 3 9 20 35 70 150 400; do echo "$rows" >"the data/m $rows.txt"; done
  printf '#!/bin/sh\nexec ./app "$@"\n' >start && chmod +x start
  settings "{$METRIC, run: \"./start {matrix}\", flags: {always: [\"-DWIDE={wide}\"]}, variants: {wide: [0, 1]},
             inputs: {matrix: {files: \"the data/*.txt\", properties: \"sed 's/^/Rows: /' {matrix}\"}}}"
  expect 0 autobuild plan
  said 'if matrix.rows < '
  echo 300 >new.txt
  expect 0 autobuild run matrix=new.txt
  said 'cost 400'
  expect 0 autobuild run 'matrix=the data/m 9.txt'
  said 'cost 28'
  (cd 'the data' && expect 0 autobuild run 'matrix=m 20.txt')
  said 'cost 61'
  expect 2 autobuild run matrix=absent
  said 'no such file'
}

case_run_sees_each_change_to_the_project() {
  printf 'app: main.c\n\t$(CC) -DVERSION=$$(cat VERSION) main.c -o app\nclean:\n\trm -f app out.txt\n' >Makefile
  program <<'END'
int data = 0;
if (fscanf(fopen("data.txt", "r"), "%d", &data) != 1) return 1;
fclose(fopen("out.txt", "w"));
printf("values %d %d %d\ncost 1\n", VERSION, data,
#include "table.tbl"
);
END
  for file in VERSION data.txt table.tbl out.txt; do echo 1 >"$file"; done
  settings "{$METRIC, run: \"./app {v} {n}\", variants: {v: [1, 2]}, inputs: {n: {min: 1, max: 9, default: 3}}}"
  expect 0 autobuild plan --trials 2
  expect 0 autobuild run
  expect 0 autobuild run
  not said building
  echo 22 >table.tbl
  expect 0 autobuild run
  said 'values 1 1 22'
  echo 33 >VERSION
  expect 0 autobuild run
  said 'values 33 1 22'

  printf '#!/bin/sh\nexec ./app "$@"\n' >start && chmod +x start
  jq '.run = "./start {v} {n}"' autobuild.json >edited && mv edited autobuild.json
  expect 0 autobuild plan --trials 2
  expect 0 autobuild run
  echo 44 >data.txt
  expect 0 autobuild run
  said 'values 33 44 22'
  expect 2 autobuild run n=2.5
  said 'whole number'
  mkdir below && cd below || return
  expect 0 autobuild run
  said 'values 33 44 22'
}

case_run_sees_new_sources_and_those_outside_the_project() {
  mkdir -p ../common/deep
  echo '#include "deep/value.h"' >../common/common.h
  ar rc ../common/libextra.a
  echo '#define VALUE 1' >../common/deep/value.h
  printf -- '-include local.conf\napp: $(wildcard *.c)\n\t$(CC) $(MINE) -I../common $^ ../common/libextra.a -o app\n' >Makefile
  program <<<'printf("value %d\ncost 1\n", VALUE);'
  sed -i '1i #include "common.h"' main.c
  settings "{$METRIC, run: \"./app {v}\", variants: {v: [1, 2]}}"
  expect 0 autobuild plan
  expect 0 autobuild run
  echo '#define VALUE 22' >../common/deep/value.h
  expect 0 autobuild run
  said 'value 22'
  mkdir results && touch results/one.txt results/next.in
  expect 0 autobuild run
  not said building
  echo 'int puts(const char*); __attribute__((constructor)) static void start(void) { puts("new file"); }' >more.c
  expect 0 autobuild run
  said 'new file'
  mv more.c ../linked.c && ln -s ../linked.c more.c
  expect 0 autobuild run
  sed -i 's/new file/newer file/' ../linked.c
  expect 0 autobuild run
  said 'newer file'
  cp -p main.c ../before.c && sed -i 's/"value/"VALUE/' main.c && touch -r ../before.c main.c
  expect 0 autobuild run
  said 'VALUE 22'
  echo 'MINE = -Dprintf=missing' >local.conf
  expect 1 autobuild run
  said missing
}

case_constraints_on_inputs_hold_in_every_command() {
  crossing_project '{constraints: ["method != large || n % 2 == 0", "method != small || n < 4000 || n % 2 == 1"], compilers: [env.GCC]}' <<'END'
if (argv[1][0] == 108 ? (int)n % 2 : n >= 4000 && (int)n % 2 == 0) abort();
END
  expect 0 autobuild plan --test 20 --json
  json '.rejected == {} and .test.inputs == 20 and .test.within_5_percent > 0.9'
  [[ $(picked n=3000) == method=large && $(picked n=3001) == method=small && $(picked n=100) == method=small ]]
  expect 0 autobuild export --format header --output plan.h
  echo 'int main(void) { return autobuild_plan_choose(3001) != AUTOBUILD_PLAN_SMALL; }' | gcc -include plan.h -x c - -o chooser
  ./chooser
  jq '.inputs.n.default = 5001' autobuild.json >edited && mv edited autobuild.json
  expect 0 autobuild tune --dry-run --json
  json '[.space[] | keys[] | select(contains("method"))] == []'
  jq '.inputs.n.default = 500' autobuild.json >edited && mv edited autobuild.json
  expect 0 autobuild tune --dry-run --json
  json 'any(.space[] | keys[]; contains("method"))'
}

case_plans_and_runs_use_the_lock() {
  crossing_project '{flags: {always: ["-DWIDTH={width}"], never: ["pgo", "lto"]}, variants: {method: ["small", "large", "fragile"], width: [1, 2]},
                     constraints: ["method == large || width == 1"], compilers: [env.CLANG]}' <<'END'
#ifndef WIDTH
#define WIDTH 1
#endif
#ifdef __clang__
if (getenv("TELL")) printf("clang %d\n", WIDTH);
if (argv[1][0] == 'f') puts("wrong");
return printf("sum %.0f\ncost %f\n", 2 * n, (argv[1][0] == 115 ? 1 + n * n / 1e4 : 51 + n / 20) / 2 / WIDTH) < 0;
#endif
END
  expect 0 autobuild plan --trials 5
  TELL=1 expect 0 autobuild run n=9000
  not said clang
  expect 0 autobuild tune --variant Method=Small --trials 1 --json
  json '.status == "improved" and .next == "autobuild plan"'
  expect 0 autobuild check --variant method=small --budget 10s
  said 'The gain holds'
  TELL=1 expect 0 autobuild run n=20
  said 'building method=small width=1 with clang-19'
  said 'clang 1'
  TELL=1 expect 0 autobuild run n=9000
  not said 'clang|building'
  expect 2 autobuild tune --variant method=huge
  said 'such as method=small.large.fragile'

  expect 0 autobuild tune --trials 1
  expect 0 autobuild plan --trials 5 --json
  json '.rejected == {} and .builds["method=fragile width=1"] == "" and (.builds["method=large width=2"] | startswith("clang-19"))'
  json '.machines[].untuned == [{method: "fragile", width: 1}]' autobuild.plan.json
  TELL=1 expect 0 autobuild run n=9000
  said 'clang 2'
  jq '.processors[].winner.flags.c += " -fno-unroll-loops"' autobuild.lock.json >edited && mv edited autobuild.lock.json
  # Nothing has verified this variant with the new flags.
  TELL=1 expect 0 autobuild run n=9000
  not said clang
  said 'your own flags until .autobuild plan. has verified'
  expect 0 autobuild run n=20
  said building
  jq '.processors[].winner.profile = "counts"' autobuild.lock.json >edited && mv edited autobuild.lock.json
  TELL=1 expect 0 autobuild run n=20
  said 'uses your own flags, as .* needs autobuild.profiles/counts'
  mkdir -p autobuild.profiles/counts && touch autobuild.profiles/counts/default.profdata
  TELL=1 expect 0 autobuild run n=20
  said 'clang 1'
  rm autobuild.lock.json
  TELL=1 expect 0 autobuild run n=9000
  not said clang
}

case_unequal_workers_are_balanced() {
  makefile ''
  program <<'END'
const double a = 1 + 10 * atof(argv[1]), b = 1 + 40 * atof(argv[2]);
printf("sum 42\ncost %f\n", a > b ? a : b);
END
  settings "{$METRIC, run: \"./app {quick} {slow}\", compilers: [\"$GCC\"], variants: {split: {shares: [\"quick\", \"slow\"]}}}"
  near='(split(",")[0] | tonumber | . > 0.785 and . < 0.815)'
  expect 0 autobuild plan --json
  json "(.tree.run.split | $near) and .balances[0].runs <= 10 and .balances[0].confirmed"
  expect 0 autobuild tune --trials 6 --json
  json ".winner.values.split | $near"
  expect 0 autobuild check
}

# Only a lower bound on time is relied on: a sleep is never short.
case_the_plan_moves_when_a_variant_has_slowed() {
  crossing_project '{metric: null, inputs: null, verify: {ignore: "^cost"}, run: "./app {method} 1"}' <<<'usleep(argv[1][0] == 115 && getenv("SLOW") ? 400000 : 20000);'
  expect 0 autobuild plan
  jq '.machines[] |= (.tree = {run: {method: "small"}} | .measurements[0].seconds = {"0": 0.02, "1": 0.1} | del(.measurements[0].cost))' \
    autobuild.plan.json >edited && mv edited autobuild.plan.json
  for _ in $(seq 7); do SLOW=1 expect 0 autobuild run; done
  said 'has a new tree'
  [[ $(picked) == method=large ]]
}

example() {
  cp -rL "$SOURCE/examples/$1/." .
  export POCL_CACHE_DIR=$SCRATCH/pocl
}

needs_opencl() { compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || skip an OpenCL driver; }

case_example_of_one_computation_on_every_platform() {
  needs javac
  needs_opencl
  example platforms
  expect 0 autobuild recommend n=400000 depth=400 --json
  json '[.platforms[] | select(.predicted) | .name] | contains(["serial", "openmp"])'
  expect 0 autobuild plan --trials 4 --json
  json '[.variants[].platform, (.skipped | keys[]), (.rejected | to_entries[] | select(.value | startswith("far behind")) | .key)]
        | contains(["serial", "opencl", "cuda", "jvm"])'
  sum=$(autobuild run n=1000 depth=50)
  for platform in serial opencl jvm; do
    jq ".machines[] |= (.variants[0] = {platform: \"$platform\"} | .tree = {run: .variants[0]})" autobuild.plan.json >edited
    mv edited autobuild.plan.json
    [[ $(autobuild run n=1000 depth=50) == "$sum" && $sum == sum* ]]
  done
}

case_example_of_a_chain_with_a_hybrid_split() {
  needs_opencl
  example mapreduce
  expect 0 autobuild plan --trials 3 --json
  json '(.balances | length) == 2 and all(.rejected[]; startswith("far behind"))'
  expect 0 autobuild run call=map,shift,map,reduce place=host n=50000 --json
  json '[.chain.steps[].call] == ["map", "shift", "map", "reduce"] and .chain.total > 0'
  make -s
  [[ $(autobuild run call=map,shift,map,reduce place=host n=50000 | head -2) == $(./app opencl,cpu,hybrid,opencl map,shift,map,reduce host 50000 | head -2) ]]
}

case_example_of_ranks_against_threads() {
  needs mpicc mpirun
  example ranks
  # Fewer cells, and no more variants on a large machine than on a small one.
  jq '.inputs.n.max = 1000 | .constraints = ["ranks * threads <= 2", "binding == none"]' autobuild.json >edited && mv edited autobuild.json
  OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1 expect 0 autobuild plan --trials 2 --json
  json '[.variants[] | [.ranks, .threads]] == [[1, 1], [2, 1], [1, 2]]'
  expect 0 autobuild run n=500
  said '^sum [0-9]+'
}

case_example_of_sorting_methods() {
  example sorting
  expect 0 autobuild plan --trials 7 --json
  json '(.variants | length) == 4 and .inputs == 7'
}

case_a_variant_that_is_quick_because_it_is_wrong_is_caught() {
  crossing_project '{metric: null}' <<'END'
if (argv[1][0] == 115 || n < 3000) usleep(argv[1][0] == 115 && n > 100 ? 300000 : 1000);
else return puts("sum 0"), 0;
END
  jq '.verify.ignore = "^cost"' autobuild.json >edited && mv edited autobuild.json
  expect 0 autobuild plan --trials 5
  said 'Rejected +method=large: wrong-output'
}
