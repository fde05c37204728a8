# shellcheck shell=bash disable=SC2016

case_tune_then_exec() {
  clang_wins </dev/null
  make -s
  before=$(fingerprint)
  expect 0 autobuild tune --trials 3 --json
  json '.version == 1 and .status == "improved" and (.speedup | map_values(. * 1000 | round)) == {estimate: 2000, low: 2000, high: 2000}'
  json '.winner.toolchain == "clang-19" and (.trials | length) == 3 and (.counters.sources | index("llvm"))'
  not grep -q $'\033\\|\r' "$ERR"
  [[ $(fingerprint) == "$before" && $(cat .autobuild/.gitignore) == '*' ]]
  not grep -qE "native|$SCRATCH|/usr/" autobuild.lock.json
  [[ $(cat "$XDG_DATA_HOME"/autobuild/dataset/*.jsonl | jq -s 'map(select(.kind == "measurement")) | length') == 3 ]]
  next=$(jq -r .next "$OUT")

  expect 0 autobuild exec -- make
  said '1 file was built another way.*make clean'
  expect 0 sh -c "$next"
  not said warning
  [[ $(./app) == *'cost 5.0'* ]]
  expect 7 autobuild exec -- sh -c 'printf "%s|" "$@"; exit 7' sh '[a,b]' --json ''
  [[ $(cat "$OUT") == '[a,b]|--json||' ]]
}

case_no_gain_leaves_the_build_alone() {
  clang_wins "{compilers: [\"$GCC\"]}" </dev/null
  expect 0 autobuild tune --trials 4 --json
  json '.status == "no-gain" and .winner == null and .speedup == {estimate: 1, low: 1, high: 1}'
  expect 0 autobuild exec -- make
  said 'no gain'
  [[ $(switches main.o) == *-O2* ]]
}

case_identical_binaries_are_measured_once() {
  plain_project "{compilers: [\"$GCC\"], flags: {never: [\"-flto\", \"-march\", \"-fprofile-use\", \"heap\"]}}"
  expect 0 autobuild tune --trials 3 --json
  json '(.trials | length) == 3 and all(.trials[]; .status == "duplicate" and .seconds == []) and .status == "no-gain"'
}

case_higher_metric_wins_when_higher_is_better() {
  clang_wins '{metric: {pattern: "cost ([0-9.]+)", better: "higher"}}' </dev/null
  expect 0 autobuild tune --trials 1 --json
  json '.status == "no-gain" and .trials[0].speedup == 0.5'
  settings '{metric: {pattern: "FOM = (.*)", better: "higher"}}'
  expect 2 autobuild tune
  said 'metric.pattern'
}

case_the_first_recommendation_follows_the_strongest_recipe() {
  clang_wins "{compilers: [\"$GCC\"]}" </dev/null
  # Features that come from a clock differ from one profile to the next, so this model never finds them.
  sed -E 's/"(kernel\.|samples\.|llvm\.slowdown|(llvm|counters)\.instructions_per)/"no-\1/g' "$SOURCE/selector/default-model.json" >"$SCRATCH/model"
  expect 0 autobuild recommend --model "$SCRATCH/model" --json
  cp "$OUT" "$SCRATCH/picks"
  json '(.picks | length) == 5 and .picks[0].predicted == ([.picks[].predicted] | max)'
  expect 0 autobuild tune --model "$SCRATCH/model" --trials 2 --json
  json '.trials[0].configuration.options == {level: "O3", target: "host", lto: "on", pgo: "on"}'
  json "any(.trials[]; .configuration == $(jq '.picks[0].configuration' "$SCRATCH/picks"))"
  expect 2 autobuild recommend --processor pentium
  said 'pentium.*known ones are: '
}

case_mpi_launcher_pinning_and_environment() {
  needs mpicc mpirun
  clang_wins '{launcher: "mpirun -n 2", env: {GREETING: "two words"}}' <<'END'
int rank, size;
MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI_Comm_size(MPI_COMM_WORLD, &size);
if (size != 2 || getenv("GREETING")[3] != ' ') return 1;
usleep(getpid() % 7 * 3000); printf("rank %d\n", rank); fflush(stdout); MPI_Finalize();
END
  sed -i '1i #include <mpi.h>' main.c
  makefile 'CC = mpicc'
  attempt ok "$CLANG" pgo=on
  expect 0 autobuild profile --json
  json '.counters.sources | index("llvm")'

  first=$(grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)
  plain_project "{pin: \"$first\", run: \"./app && test \$(nproc) = 1\"}"
  attempt ok "$GCC"
}

case_short_budget_is_refused_with_one_that_would_do() {
  plain_project '{run: "./app && sleep 1"}'
  expect 2 autobuild tune --budget 5s
  said 'too short.*--budget [0-9]+[sm]'
  [[ ! -e autobuild.lock.json ]]
}

case_lock_is_per_processor_type() {
  clang_wins </dev/null
  lock "$CLANG" -O3
  jq '.processors |= with_entries(.key = "other-type" | .value.note = "kept")' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild exec -- make
  said 'no entry for this processor type'
  not built_by_clang main.o
  expect 0 autobuild tune --trials 1
  json '(.processors | length) == 2 and .processors["other-type"].note == "kept"' autobuild.lock.json
  sed -i 's/"clang-19"/"clang-3"/' autobuild.lock.json
  expect 2 autobuild exec -- make
  said 'clang-3, which is not installed'
}

case_papi_counts_reach_the_network() {
  plain_project
  program <<<'volatile long sum = 0; for (long i = 0; i < 20000000; ++i) sum += i; printf("%ld\n", sum);'
  counting=(env "LD_PRELOAD=$BUILD/tests/fake-counters.so" LIBPFM_FORCE_PMU=amd64_fam19h_zen3 ASAN_OPTIONS=verify_asan_link_order=0)
  "${counting[@]}" autobuild doctor --json >"$OUT"
  json '.checks[] | select(.name == "PAPI counters") | .present' || skip "the kernel's software events"
  expect 0 "${counting[@]}" autobuild tune --trials 1 --json
  json '.counters.source == "papi"'
  expect 0 "${counting[@]}" autobuild recommend --json
  json '.selected | any(startswith("counters."))'
  expect 0 "${counting[@]}" FAKE_COUNTERS_ERRNO=13 autobuild recommend --json
  json '.counters.source == "llvm" and (.counters.missing.papi | test("forbid")) and (.selected | any(startswith("counters.")) | not)'
}

case_profile_of_fortran() {
  needs flang-new-19
  cp -r "$SOURCE/examples/heat/." .
  expect 0 autobuild profile
  said '^\* llvm\..*kept'
  said 'irrelevant|redundant|constant'
  said 'Hot +[0-9]+%'
}

case_live_progress_on_a_terminal() {
  needs script
  clang_wins </dev/null
  TERM=xterm expect 0 script -qec 'autobuild tune --trials 1' /dev/null
  said $'\r\033''\[K[0-9ms]+ left \| best so far 2\.00'
  said '2\.00× faster'
  said '^Next: .*autobuild exec -- make'
  said '[0-9] trials? \| '
}

case_init_doctor_and_clean() {
  clang_wins </dev/null
  rm autobuild.json
  expect 0 autobuild init --run './app "a b"'
  expect 2 autobuild init
  expect 0 autobuild profile --workspace "$SCRATCH/shared"
  echo mine >"$SCRATCH/shared/notes"
  expect 0 autobuild clean --workspace "$SCRATCH/shared" --json
  json '.removed == 1 and .bytes > 0'
  [[ $(ls "$SCRATCH/shared") == notes ]]
  expect 0 autobuild doctor
  said "ok +$CLANG.*LTO, PGO, Polly"
  said 'ok +model +shipped'
}
