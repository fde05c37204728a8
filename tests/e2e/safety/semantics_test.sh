# shellcheck shell=bash disable=SC2016
# The tuned program is the same program, also on inputs that were never run.
# shellcheck source=differential.sh
source "$SOURCE/tests/e2e/safety/differential.sh"

case_values_in_c() {
  check_some_options values "$GCC" "$CLANG"
  grep -q "$GCC errno=off" "$SCRATCH/offered"
  grep -q "$GCC traps=off" "$SCRATCH/offered"
}

case_errno_and_traps_in_c() {
  check_some_options observers "$GCC" "$CLANG"
  not grep -E 'errno|traps' "$SCRATCH/offered"
}

case_a_shared_library_in_cxx() {
  check_some_options library "$GCC" "$CLANG"
  not grep -E 'plt|interposition' "$SCRATCH/offered"
}

case_formulas_in_fortran() {
  check_some_options formulas "$GCC"
  not grep clang "$SCRATCH/offered"
}

case_large_arrays_in_fortran() {
  needs flang-new-19
  check_some_options arrays "$CLANG"
}

case_the_comparison_sees_what_a_named_option_changes() {
  open_program values
  for option in finite=on signed-zeros=off associate=on complex=limited; do
    attempt ok "$GCC" "$option"
    not cmp -s "$SCRATCH/expected" <(other_result "$TREE")
  done
}

case_options_that_the_program_could_notice_need_naming() {
  makefile 'LIBS = -lm'
  program <<<'double sum = 0; for (int i = 1; i < 99999 * argc; ++i) { double* volatile p = malloc(8); sum += 1.0 / i; free(p); } printf("sum %.17g\n", sum);'
  settings
  expect 0 autobuild tune --dry-run --tolerance 1e-9 --json
  json ".space[\"$CLANG\"] | .reorder and (keys - [\"finite\", \"fast-math\", \"signed-zeros\", \"heap\", \"static\"] == keys)"
  json '.withheld | .finite == ["NaN, infinities and tiny values"] and .["heap=mimalloc"]'
  settings '{flags: {allow: ["heap=mimalloc", "-ffinite-math-only"]}}'
  expect 0 autobuild tune --dry-run --json
  json ".space[\"$CLANG\"] | (.heap.flags | keys) == [\"mimalloc\"] and .finite and (has(\"reorder\") | not)"
  settings '{flags: {allow: ["mimaloc"]}}'
  expect 2 autobuild tune --dry-run
  said '"mimaloc" in "flags.allow" names no option'
}

case_each_file_keeps_its_own_fusing() {
  needs_isa fma
  makefile 'MORE = fused.o plain.o slow.o' 'all: app' 'fused.o slow.o: CFLAGS += -mfma' 'slow.o: CFLAGS += -O0'
  for name in fused plain slow; do echo "double $name(double a, double b) { return a * b - 1; }" >$name.c; done
  program <<<'double fused(double, double), plain(double, double), slow(double, double); printf("%a %a %a\n", fused(0.1, 10), plain(0.1, 10), slow(0.1, 10));'
  settings
  attempt ok "$CLANG" target=host
  [[ $("$TREE/app") == '0x1p-54 0x0p+0 0x0p+0' ]]
  expect 0 autobuild tune --trials 1
  said 'the same up to rounding, as your build fuses'
  not said exactly
}

# GCC 12.2 fuses these in spite of -ffp-contract=off. The workload never calls them, so only the flags can keep them right.
case_lanes_that_add_and_subtract_alternately_are_not_fused() {
  needs_isa fma
  makefile 'MORE = plain.o able.o formula.o' 'all: app' 'able.o: CFLAGS += -O1 -mfma' 'formula.o: formula.f90; gfortran -O2 -c $<'
  for name in plain able; do
    echo "__attribute__((noipa)) void $name(double* restrict r, double* restrict a, double* restrict b) { r[0] = a[0] * b[0] - r[0]; r[1] = a[1] * b[1] + r[1]; }" >$name.c
  done
  printf '%s\n' 'subroutine formula(r, a, b) bind(c)' 'real(8) r(2), a(2), b(2)' 'r(1) = a(1) * b(1) - r(1)' 'r(2) = a(2) * b(2) + r(2)' end >formula.f90
  program <<<'typedef void Lanes(double*, double*, double*); Lanes plain, able, formula, *all[] = {plain, able, formula}; puts("done");
    for (int i = 0; argc > 1 && i < 3; ++i) { double r[] = {1, -1}, a[] = {0.1, 0.1}, b[] = {10, 10}; all[i](r, a, b); printf("%g %g\n", r[0], r[1]); }'
  settings
  for options in 'level=O3 target=host' 'level=O3 target=host lto=on'; do
    # shellcheck disable=SC2086
    attempt ok "$GCC" $options
    [[ $("$TREE/app" other | xargs) == 'done 0 0 0 0 0 0' ]]
  done
}

case_pow_stays_pow_where_the_baseline_is_not_optimised() {
  makefile 'CFLAGS = -O0' 'LIBS = -lm'
  program <<<'double pow(double, double), sum = 0; for (int i = 1; i < 99999; ++i) { volatile double x = i * 0.37; sum += pow(x, 2.0) - x * x; } printf("%a\n", sum);'
  settings
  for toolchain in "$GCC" "$CLANG"; do attempt ok "$toolchain"; done
}

case_an_explicit_flag_beats_ofast() {
  makefile 'CFLAGS = -fno-finite-math-only -Ofast'
  program <<<'volatile double zero = 0; double x = zero / zero; printf("nan %d\n", x != x);'
  settings
  for toolchain in "$GCC" "$CLANG"; do attempt ok "$toolchain"; done
}

case_hardening_from_a_specs_file_is_kept() {
  needs_isa sse2
  printf '%s\n' '*cc1_options:' '+ -fstack-protector-strong -fcf-protection' '' '*link:' '+ -z now' >hardened.specs
  makefile 'CFLAGS += -specs=hardened.specs'
  program <<<'char text[64]; snprintf(text, sizeof text, "%d", argc); puts(text);'
  settings
  attempt ok "$CLANG"
  grep -q __stack_chk_fail "$TREE/app"
  grep -q BIND_NOW <(readelf -d "$TREE/app")
  grep -q 'IBT, SHSTK' <(readelf -n "$TREE/main.o")

  # The linker drops the marks if any object lacks them, so it is asked to name those.
  makefile 'CFLAGS += -fcf-protection' 'LIBS = -Wl,-z,cet-report=warning'
  lock "$GCC" -O3
  jq '.processors[].winner.flags.program = "{huge-heap}"' autobuild.lock.json >edited && mv edited autobuild.lock.json
  expect 0 autobuild exec -- make
  grep -q use_huge_pages app
  not said 'huge-heap.o: .*missing'
}

case_a_build_that_loses_a_protection_is_rejected() {
  plain_project
  makefile 'LIBS = $(if $(findstring clang,$(shell $(CC) --version)),-z execstack)'
  attempt build-failed "$CLANG"
  said 'app lacks a stack that cannot be executed'
}

# released_lock TOOLCHAIN FLAGS OPTIONS: as version 1 of the format had it, with no "semantics".
released_lock() {
  lock "$1" "$2"
  jq ".processors[].winner |= (del(.flags.semantics) | .options += $3)" autobuild.lock.json >"$OUT"
  cp "$OUT" autobuild.lock.json
}

case_a_released_lock_builds_safely() {
  needs_isa fma
  open_program observers
  released_lock "$CLANG" '-O3 -march=haswell -fno-math-errno' '{target: "host", errno: "off"}'
  cp autobuild.lock.json "$SCRATCH/lock"
  expect 0 autobuild exec -- make -B
  said 'leaves out errno=off \(-fno-math-errno\). Run `autobuild tune` again'
  built_by_clang app
  other_result . | diff "$SCRATCH/expected" -
  cmp autobuild.lock.json "$SCRATCH/lock"

  rm -r "$SCRATCH/own" ./*
  open_program values
  released_lock "$CLANG" '-O3 -march=haswell -mllvm -force-vector-width=16 -ffinite-math-only' '{target: "host", lanes: "16", finite: "on"}'
  expect 0 autobuild export --format make --output tuned.mk
  said 'leaves out finite'
  make -s -B -f Makefile -f tuned.mk
  built_by_clang app
  other_result . | diff "$SCRATCH/expected" -

  echo '# CFLAGS += -specs=hardened.specs' >>Makefile
  expect 0 autobuild exec -- make -B
  said 'winner is left out, as the project uses -specs'
  not built_by_clang app
}

case_check_fails_once_the_program_can_notice_an_option() {
  open_program observers
  lock "$GCC" '-O3 -fno-math-errno'
  jq '.processors[].winner.options.errno = "off"' autobuild.lock.json >"$OUT"
  cp "$OUT" autobuild.lock.json
  expect 1 autobuild check
  said 'errno=off, which the program can now notice'
}
