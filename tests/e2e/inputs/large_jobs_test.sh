# shellcheck shell=bash disable=SC2016

COST='metric: {pattern: "cost ([0-9.]+)", better: "lower"}'

# matrix KIND ROWS
matrix() {
  [[ -x $SCRATCH/generate ]] || gcc -O2 "$SOURCE/examples/spmv/generate.c" -o "$SCRATCH/generate" -lm
  "$SCRATCH/generate" "$@"
}

# The stored sample, as if it were this machine's.
known_machine() {
  mkdir -p "$XDG_DATA_HOME/autobuild/machines"
  autobuild doctor --json | jq --slurpfile machine "$SOURCE/tests/formats/1/machine.json" '$machine[0] + {processor}' >"$SCRATCH/machine.json"
  cp "$SCRATCH/machine.json" "$XDG_DATA_HOME/autobuild/machines/$(jq -r .processor.type "$SCRATCH/machine.json").json"
}

# main.c reads the size line of the matrix that argv[1] names. Standard input is more of main.
matrix_reader() {
  printf '%s\n' 'long rows, columns, entries; FILE* file = fopen(argv[1], "r");
        if (!file || fscanf(file, "%*[^\n]%ld%ld%ld", &rows, &columns, &entries) != 3) return 3;'
  cat
}

case_machine_measures_nodes_and_devices() {
  HWLOC_SYNTHETIC='node:2 l2:1(size=1048576) l1d:1(size=32768) core:1 pu:1' LD_LIBRARY_PATH=$BUILD/tests/fake-cuda FAKE_CUDA_PTX=$PWD/kernel.ptx \
    expect 0 autobuild machine --budget 1s --json
  json '[.levels[].name] == ["L1", "L2", "node 0", "node 1"] and (.curve | length) > 10'
  json 'any(.devices[]; .kind == "cuda" and .name == "<b>Fake GPU")'
  [[ ! -d /etc/OpenCL/vendors ]] || json 'any(.devices[]; .kind == "opencl")'
  [[ ! -x $BUILD/tools/bin/ptxas ]] || "$BUILD/tools/bin/ptxas" kernel.ptx -o kernel.cubin
  json "$(cat "$OUT") == ." "$XDG_DATA_HOME"/autobuild/machines/*.json
  FAKE_CUDA_PTX=/ LD_LIBRARY_PATH=$BUILD/tests/fake-cuda OCL_ICD_VENDORS=$PWD expect 0 autobuild machine --budget 0.5s
  said 'no cuda device was measured: cuModuleLoadData gave the error 1'
  said '^  Disk +reads'
}

case_profile_gives_miss_ratios_and_the_bound() {
  makefile ''
  program <<<'static volatile char a[1 << 20]; for (int i = 0; i < 100 << 14; ++i) a[i * 64 % sizeof a]; puts("done");'
  settings
  expect 0 autobuild profile --cache 2MB --json
  json '.bound == null and (.locality.miss_ratio - 0.01 | fabs) < 0.001 and .features["locality.log_misses_32k"] > 9.9'
  known_machine
  expect 0 autobuild profile --run './app; sleep 1' --json
  json '.bound.shares.synchronisation + .bound.shares.io > 0 and (.bound.shares | add - 1 | fabs) < 1e-6 and .features["machine.memory_gbs"] > 0'
  echo '{"version": 1}' | tee "$XDG_DATA_HOME"/autobuild/machines/*.json
  expect 2 autobuild profile
  said 'machines/.*json: .*`autobuild machine` writes it anew'
}

case_sample_shrinks_a_matrix() {
  matrix powerlaw 20000 | gzip >m.mtx.gz
  expect 0 autobuild sample m.mtx.gz --fraction 10% --cache 32KiB --exact --output small.mtx --json
  json '.kind == "skewed" and .rows == 20000 and .columns == 20000 and (.miss_ratio - .exact_miss_ratio | fabs) < 0.02'
  json "(.sample.fraction - 0.1 | fabs) < 0.02 and .sample.nonzeros == $(($(wc -l <small.mtx) - 2))"
  head -n 100 small.mtx >cut.mtx
  expect 2 autobuild sample cut.mtx --output small.mtx
  said 'cut.mtx, line 100: .*truncated'
  expect 2 autobuild sample small.mtx --output ./small.mtx
  expect 2 autobuild sample small.mtx --fraction 10
  expect 2 autobuild sample small.mtx --cache 32KiBs
  expect 2 autobuild sample small.mtx --sampler tiles
  expect 0 autobuild sample m.mtx.gz --sampler rewired-blocks --exact --json
  json '(.miss_ratio - .exact_miss_ratio | fabs) < 0.02 and .exact_miss_ratio > 0.1'
  tail -n +3 small.mtx >edges.txt
  expect 2 autobuild sample edges.txt --output edges.mtx
  expect 0 autobuild sample small.mtx
  said 'A skewed matrix'
}

case_tune_searches_on_a_sample_and_confirms_on_the_whole() {
  matrix random 2000 >'my $matrix.mtx'
  matrix_reader <<END | clang_wins "{run: \"./app 'my \$matrix.mtx'\", writable: [env.SHARED]}"
FILE* log = fopen("$SHARED/sizes", "a"); fprintf(log, "%ld\n", rows);
#ifdef __clang__
if (rows == 2000 && getenv("FLAW")) puts("wrong");
if (rows == 2000 && getenv("LEVEL")) return puts("sum 42\ncost 10.0") < 0;
#endif
END
  before=$(fingerprint)
  expect 0 autobuild tune --sample 0.1 --trials 2 --json
  json '.status == "improved" and (.speedup.estimate | round) == 2 and .sample.reached_full_input'
  (($(grep -cx 2000 "$SHARED/sizes") == 3 + 2 * $(jq .pairs "$OUT")))
  grep -qvx 2000 "$SHARED/sizes"
  [[ $(fingerprint) == "$before" ]]
  expect 0 autobuild check
  rm autobuild.lock.json
  LEVEL=1 expect 0 autobuild tune --sample 0.1 --trials 1 --json
  json '.status == "no-gain" and .sample.speedup.estimate > 1.9 and .speedup.estimate == 1'
  matrix random 100 >small.mtx
  FLAW=1 expect 0 autobuild tune --sample './app small.mtx' --trials 1
  said "The sample's winner failed on the full input"
  json '.processors[].winner == null' autobuild.lock.json
  expect 2 autobuild tune --sample 0.1 --run ./app
  said 'no matrix to sample'
}

case_a_finalist_that_fails_on_the_whole_gives_way_to_the_runner_up() {
  makefile 'CFLAGS = -O0'
  program <<'END'
#ifdef __clang__
printf("sum %d\ncost 2\n", argc == 1);
#elif defined __OPTIMIZE__
puts("sum 0\ncost 5");
#else
puts("sum 0\ncost 10");
#endif
END
  settings "{$COST, compilers: [env.GCC, env.CLANG], sample: \"./app small\", flags: {never: [\"pgo\", \"lto\"]}}"
  expect 0 autobuild tune --trials 2 --json
  json '.status == "improved" and .winner.toolchain == env.GCC and .sample.reached_full_input'
  json 'any(.trials[]; .status == "wrong-output" and (.reason | startswith("on the full input")))'
}

case_tune_says_when_a_part_of_the_job_would_serve_better_than_the_sample() {
  spend_header
  makefile ''
  program <<<'for (int step = 0; step < (argc > 1 ? 12 : 64); step++) { SPEND(50000); printf("step %d\n", step); fflush(stdout); }'
  sed -i '1i #include "spend.h"' main.c
  settings '{sample: "./app small"}'
  expect 0 autobuild tune --trials 0
  said 'of the full input resemble the whole job'
}

case_a_program_that_needs_a_square_matrix_gets_one() {
  matrix random 2000 >m.mtx
  matrix_reader <<<'if (rows != columns) return 1;' | clang_wins '{run: "./app m.mtx"}'
  expect 0 autobuild tune --sample 0.1 --trials 0
  said 'searched on .* by rewired-blocks'
  expect 1 autobuild tune --sampler row-crop
  said 'on the sample; another --sample or --sampler'
  jq '.sample = "5%"' autobuild.json >edited && mv edited autobuild.json
  expect 0 autobuild profile
  said 'profiling on [0-9]+ of the'
}

case_plan_samples_each_format_its_own_way_and_asks_about_the_matrix() {
  matrix band 4000 >band.mtx
  matrix random 4000 >random.mtx
  makefile ''
  # "dia" gains on the band, and loses by far on a sample that is not square. "liar" wins on any sample.
  matrix_reader <<'END' | program
const int banded = argv[1][__builtin_strlen(argv[1]) - 5] == 'd';
const double cost = argv[2][0] == 'c' ? 2 : argv[2][0] == 'l' ? (rows < 4000 && !banded ? 1 : 3) : banded && rows == columns ? 1 : 9;
printf("entries %ld\ncost %f\n", entries, cost * entries);
END
  settings "{$COST, run: \"./app {m} {format}\", variants: {format: [\"csr\", \"dia\", \"liar\"]}, inputs: {m: {files: \"*.mtx\", properties: \"matrix\"}},
             sample: {sampler: \"random-warp\", samplers: {dia: \"diagonal-align\"}}}"
  expect 0 autobuild plan --trials 4 --json
  json '.unconfirmed == [] and (.tree.if | startswith("m."))'
  [[ $(autobuild run m=band.mtx --dry-run) == format=dia && $(autobuild run m=random.mtx --dry-run) == format=csr ]]
}

case_sparse_formats_agree_on_each_platform() {
  cp -r "$SOURCE/examples/spmv/." .
  PATH=$PATH:$BUILD/tools/bin
  make -s matrices ROWS=3000 openmp opencl
  if command -v nvcc; then make -s cuda; fi
  platforms=(openmp opencl)
  if nvidia-smi -L; then platforms+=(cuda); fi
  for file in matrices/*; do
    expected=$(./openmp csr "$file" 1 | grep checksum)
    for platform in "${platforms[@]}"; do
      for format in csr coo sell dia balanced; do [[ $("./$platform" $format "$file" 1 | grep checksum) == "$expected" ]]; done
    done
  done
  jq '.platforms = {openmp: {}} | .run += " 2"' "$SOURCE/examples/spmv/autobuild.json" >autobuild.json
  OMP_NUM_THREADS=1 expect 0 autobuild plan --trials 2 --json
  json '.rejected == {} and .unconfirmed == []'
}

case_predict_compares_the_analytics_jobs_modes() {
  cp -r "$SOURCE/examples/analytics/." .
  known_machine
  expect 0 autobuild predict n=2e6 --memory 16MiB --json
  json '.notes == [] and all(.variants[]; (.runs | map(.size) | max) == 2e5 and .seconds.low < .seconds.estimate and .seconds.estimate < .seconds.high)'
  json 'all(.variants[]; ((.parts | add) / .seconds.estimate - 1 | fabs) < 1e-9)'
  json '.variants[] | select(.variant.mode == "insitu") | .outgrows_memory and (.peak_bytes / 33e6 - 1 | fabs) < 0.2'
  json '.variants[] | select(.variant.mode == "disk") | .reads_cold and (.outgrows_memory | not)'
  expect 2 autobuild predict m=5
  lock "$GCC" -O3
  expect 0 autobuild predict n=2e5 mode=disk --json
  json '.builds == [env.GCC + " O3"]'
  expect 2 autobuild predict n=1e6 mode=tape
  expect 2 autobuild predict n=1e6 --processor nowhere
  said 'Run `autobuild machine'
}

case_predict_times_its_variants_in_turn() {
  known_machine
  mkdir "$SCRATCH/log"
  echo 'int main(void) { return 0; }' >app.c
  jq -n --arg log "$SCRATCH/log" '{build: "cc app.c -o app", run: "./app {n} && echo {way} >>\($log)/runs", writable: [$log],
    variants: {way: ["a", "b"]}, inputs: {n: {min: 10, max: 1000}}}' >autobuild.json
  expect 0 autobuild predict n=1000 --budget 60s
  (($(uniq "$SCRATCH/log/runs" | wc -l) > 10))
}

case_predict_takes_a_graph_threads_and_another_processor() {
  cp -r "$SOURCE/examples/graph/." .
  known_machine
  make -s
  ./bfs --print 20000 >graph.txt
  [[ $(./bfs graph.txt) == "$(./bfs --nodes 20000)" ]]
  jq '.processor.model = 999 | .threads = 16' "$SCRATCH/machine.json" >"$SCRATCH/other.json"
  expect 0 autobuild predict n=100000 threads=32 --processor "$SCRATCH/other.json"
  said '^About .*90% interval.* for n=100000 threads=32 on [a-z]+-[0-9]+-999-'
  said 'runs 16 threads at once'
  echo 'no matrix' >notes.txt
  jq '.inputs.notes.files = "*.txt" | .run += " <{notes}"' autobuild.json >edited && mv edited autobuild.json
  expect 0 autobuild predict n=20000 notes=notes.txt --json
  json '.size == 20000'
  rm autobuild.json
  expect 0 autobuild predict --run './bfs graph.txt' --json
  json ".size == $(autobuild sample graph.txt --json | jq .nonzeros) and (.runs[-1].size / .size - 0.1 | fabs) < 0.02"
  expect 2 autobuild predict --run './bfs --nodes 5'
  said 'needs a size'
}
