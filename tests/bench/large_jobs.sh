# shellcheck shell=bash disable=SC2016
# The benchmarks of samples, locality and predictions, for run.sh. $MATRICES names a folder of real Matrix Market files.
: "${top:?}"

STATISTICS='def mean: add / length; def median: sort | (.[length / 2 | floor] + .[(length - 1) / 2 | floor]) / 2; def r: . * 100 | round / 100;'

sparse_project() {
  cp -r "$top/examples/spmv/." .
  make -s openmp generate
  mkdir matrices
}

# Fills matrices/ with the set of lists/matrices.tsv that $SET names, or the final one.
listed_matrices() {
  local name collection
  sparse_project
  awk -F '\t' -v set="${SET:-final}" '$5 == set { print $1, $2 }' "$top/tests/bench/lists/matrices.tsv" | while read -r name collection; do
    if [[ -f ${MATRICES:-}/$name.mtx ]]; then
      ln -s "$MATRICES/$name.mtx" matrices
    elif [[ $collection == generated ]]; then
      ./generate "${name%-*}" "${name#*-}" >"matrices/$name.mtx"
    fi
  done
}

bench_misses() {
  listed_matrices
  for file in matrices/*; do
    for cache in 32KiB 256KiB 1MiB; do autobuild sample "$file" --cache $cache --exact --json | jq -c --arg file "$file" '. + {$file}'; done
  done | tee "${RESULTS:-/dev/null}" | jq -rs "$STATISTICS"'group_by(.cache_bytes)[] | map(. + {error: (100 * (.miss_ratio - .exact_miss_ratio | fabs)),
      inside: (.miss_ratio_interval.low - 1e-9 <= .exact_miss_ratio and .exact_miss_ratio <= .miss_ratio_interval.high + 1e-9)}) |
    "\(.[0].cache_bytes / 1024) KiB, \(length) matrices: off by \(map(.error) | mean | r) points on average, and \(map(.error) | max | r) at most; " +
    "\(map(select(.inside)) | length) in their intervals, and \(map(select(.error > 5 and (.inside | not))) | length) outside by an error over 5"'
}

# time_formats table|choose
time_formats() {
  listed_matrices
  gcc -O2 -fopenmp -I "$top" "$top/tests/bench/programs/formats.c" -o formats
  "$top/build/tests/sample_formats" "$1" "$PWD/formats" matrices/* | tee "${RESULTS:-/dev/null}"
}

bench_samplers() {
  SET=development time_formats table | jq -rs "$STATISTICS"'map(([.whole, .whole_again] | transpose | map(min)) as $whole | .samples | to_entries[] |
      {sampler: .key, loss: (.value | .["0.025", "0.05", "0.1"] | $whole[index(min)] / ($whole | min) - 1)}) |
    group_by(.sampler)[] | "\(.[0].sampler): a mean loss of \(map(.loss) | 100 * mean | r)%"'
}

bench_formats() {
  time_formats choose | jq -rs "$STATISTICS"'def share(f): 100 * (map(f) | add) / (map(.all) | add) | r;
    ({name: "all", rows: .}, {name: "over 5 million nonzeros", rows: map(select(.nonzeros > 5e6))}, {name: "smaller", rows: map(select(.nonzeros <= 5e6))}) | .name as $name | .rows |
    "\($name): within 5% on \(map(select(.loss <= 0.05)) | length) of \(length), a mean loss of \(map(.loss) | 100 * mean | r)%, and \(map(.first_loss) | 100 * mean | r)% " +
    "from the first sample alone, at \(share(.samples))% of the cost and \(share(.reading))% more for reading"'
}

bench_big_sample() {
  sparse_project
  for rows in 625000 6250000; do
    ./generate random $rows >big.mtx
    /usr/bin/time -f "$(sed -n 2p big.mtx), $(stat -c %s big.mtx) bytes: %e s, %M KiB" autobuild sample big.mtx --output small.mtx >/dev/null
  done
}

# The two winners are timed again together, on the full input. $BUDGET is that of the full input, in seconds.
bench_sampled_tuning() {
  local file budget=${BUDGET:-100}
  listed_matrices
  export OMP_NUM_THREADS=1
  for file in ${NAMES:-$(basename -s .mtx matrices/*)}; do
    cp -L "matrices/$file.mtx" m.mtx
    products=$(./openmp csr m.mtx 50 | sed -n 's/^seconds //p' | jq '15 / . | round')
    jq -n --arg run "./openmp {format} m.mtx $products" '{build: "make openmp", $run, data: "matrices", compilers: ["gcc", "clang"],
      variants: {format: ["csr", "coo", "sell", "dia", "balanced"]}}' >autobuild.json
    commands=("./openmp csr m.mtx $products")
    for flags in "--budget ${budget}s" "--budget $((budget / 5))s --sample 0.1"; do
      rm -f autobuild.lock.json && mv openmp own
      # shellcheck disable=SC2086
      autobuild tune $flags --json 2>/dev/null >result.json || true
      autobuild exec -- make -s openmp 2>/dev/null || make -s openmp
      mv openmp "tuned${#commands[@]}" && mv own openmp
      commands+=("./tuned${#commands[@]} $(jq -r '.winner.values.format // "csr"' result.json) m.mtx $products")
    done
    for block in 1 2 3 4 5; do hyperfine -N --runs 1 "${commands[@]}" --export-json "block$block.json" >/dev/null 2>&1; done
    jq -cs --arg file "$file" "$STATISTICS"'[.[].results | map(.median)] | transpose | map(median) | {$file, full: (.[0] / .[1]), sampled: (.[0] / .[2])}' block*.json
  done | tee "${RESULTS:-/dev/null}" | jq -rs "$STATISTICS"'(.[] | "\(.file): \(.full | r)x from the full input, \(.sampled | r)x from the sample"),
    (map(select(.full > 1.03)) | "\(length) with a gain, of which the sample has \(100 * (map(.sampled | log) | add // 0) / (map(.full | log) | add // 1) | r)% in logarithms")'
  unset OMP_NUM_THREADS
}

# Against the project's own build, in fully associative caches.
bench_locality() {
  for name in ${PROGRAMS:-$(cd "$top/datasets/corpus" && grep -l '"run": "./' -- */autobuild.json | cut -d / -f 1 | sed -n '1~8p' | head -n 10)}; do
    cp -r "$top/datasets/corpus/$name" . && cd "$name" || return
    autobuild profile --json 2>/dev/null >../profile.json
    make -s >/dev/null
    valgrind -q --tool=cachegrind --trace-children=yes --D1=32768,512,64 --LL=1048576,16,64 --cachegrind-out-file=../counts.%p sh -c "$(jq -r .run autobuild.json)" >/dev/null 2>&1
    cd ..
    awk '/^summary:/ { all += $5 + $8; first += $6 + $9; last += $7 + $10 } END { print "[" first / all "," last / all "]" }' counts.* |
      jq -c --arg name "$name" --slurpfile profile profile.json '{$name, cachegrind: ., ours: [$profile[0].locality.curve[] | select(.cache_bytes | IN(32768, 1048576)).miss_ratio]}'
    rm counts.*
  done | jq -rs "$STATISTICS"'(.[] | "\(.name): \(.ours | map(100 * . | r)) against \(.cachegrind | map(100 * . | r))"),
    ((0, 1) as $cache | map(100 * (.ours[$cache] - .cachegrind[$cache] | fabs)) | "\(["32 KiB", "1 MiB"][$cache]): off by \(mean | r) points on average, and \(max | r) at most")'
}

# predicted NAME COMMAND ARGUMENT...: the prediction, and the median of real runs before and after it.
predicted() {
  hyperfine -N --runs 2 --export-json before.json "$2" >/dev/null 2>&1
  autobuild predict "${@:3}" --json 2>/dev/null >prediction.json
  hyperfine -N --runs 3 --export-json real.json "$2" >/dev/null 2>&1
  jq -c --arg name "$1" --argjson real "$(jq -s '[.[].results[0].times[]] | sort | .[2]' before.json real.json)" '{$name, $real, line: .straight_line_seconds, largest: .runs[-1], size, parts} + .seconds' prediction.json
}

bench_predict() {
  autobuild machine >/dev/null 2>&1
  cp "$top/tests/bench/programs/scaling.c" . && gcc -O2 scaling.c -o scaling
  export OMP_NUM_THREADS=1
  {
    for case in ${CASES:-stream:20000000 gather:10000000 chase:4000000 mergesort:8000000 hash:8000000 tree:1000000 stencil:16000000 matmul:1000000 nbody:20000}; do
      jq -n --arg run "./scaling ${case%:*} {n}" '{build: "gcc -O2 scaling.c -o scaling", $run, inputs: {n: {min: 100, max: 1e9}}}' >autobuild.json
      predicted "${case%:*}" "./scaling ${case/:/ }" "n=${case#*:}"
    done
    cp -r "$top/examples/graph" "$top/examples/analytics" .
    (cd graph && make -s && predicted bfs './bfs --nodes 2000000' n=2000000)
    for mode in disk insitu; do (cd analytics && make -s && predicted $mode "./job $mode 30000000" n=30000000 mode=$mode); done
  } | tee "${RESULTS:-/dev/null}" | jq -rs "$STATISTICS"'(.[] | "\(.name), \(.size / .largest.size | r) times the size: \(.estimate | r) s (\(.low | r) to \(.high | r)), a line \(.line | r) s, real \(.real | r) s"),
    "median error \(map(.estimate / .real - 1 | fabs) | 100 * median | r)%, and of a line \(map(.line / .real - 1 | fabs) | 100 * median | r)%; " +
    "\(map(select(.low <= .real and .real <= .high)) | length) of \(length) in the interval"'
  unset OMP_NUM_THREADS
}
