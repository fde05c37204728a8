# shellcheck shell=bash disable=SC2016
# What a program prints about its own run needs no settings, and hides no result.

# reporter: main.c, whose Clang build is slower. Standard input is more of main, with `seconds` and `RESULT` to print.
reporter() {
  {
    printf '#include <%s.h>\n' stdio stdlib string time unistd sys/resource
    printf '%s\n' '#if defined __clang__ && defined WRONG' '#define RESULT 8.75' '#else' '#define RESULT 14.25' '#endif'
    echo 'static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + t.tv_nsec * 1e-9; }'
    echo 'int main(void) { const double start = now();'
    printf '%s\n' '#ifdef __clang__' 'usleep(60000); memset(malloc(1 << 24), 1, 1 << 24);' '#endif' 'usleep(5000);'
    echo 'const double seconds = now() - start;'
    cat
    echo '}'
  } >main.c
}

# The other compiler's build passes, unless its result is wrong.
only_the_result_counts() {
  settings "${1:-}"
  attempt ok "$CLANG"
  sed -i '1i #define WRONG' main.c
  attempt wrong-output "$CLANG"
  said '8\.75'
}

case_times_rates_shares_and_memory() {
  makefile 'CFLAGS += -fno-builtin'
  reporter <<'END'
const double later = now(), rest = now() - later;
struct rusage usage; getrusage(RUSAGE_SELF, &usage);
long pages = 0; FILE* statm = fopen("/proc/self/statm", "r"); if (fscanf(statm, "%*ld %ld", &pages) != 1) return 1;
printf("%g\n%g\n", seconds, RESULT);
printf("{\"t\": [%g, %.1f], \"r\": [%g, %.1f]}\n", seconds, rest, RESULT, 0.0);
printf("%.3f furlongs per fortnight, share %.4f%%, least %g\n", 7 / seconds, 100 * rest / (rest + seconds), rest);
printf("peak %ld kB, now %ld pages, %ld ticks\n", usage.ru_maxrss, pages, (long)clock());
END
  only_the_result_counts
}

case_times_of_each_mpi_rank() {
  needs mpirun mpicc
  reporter <<'END'
MPI_Init(0, 0);
const double before = MPI_Wtime();
MPI_Barrier(MPI_COMM_WORLD);
printf("%g after %g, with a barrier of %g\n", RESULT, seconds, MPI_Wtime() - before);
MPI_Finalize();
END
  sed -i '1i #include <mpi.h>' main.c
  only_the_result_counts '{build: "mpicc -O2 main.c -o app", launcher: "mpirun -n 2"}'
}

case_the_rank_and_the_method_that_took_longest() {
  needs mpirun mpicc
  reporter <<'END'
struct { double time; int rank; } own = {seconds}, least, most;
MPI_Init(0, 0);
MPI_Comm_rank(MPI_COMM_WORLD, &own.rank);
#ifdef __clang__
#define CLANG 1
#else
#define CLANG 0
#endif
own.rank ^= CLANG;
const double before = now();
usleep(own.rank * 50000);
own.time = now() - before;
MPI_Comm_rank(MPI_COMM_WORLD, &own.rank);
MPI_Reduce(&own, &least, 1, MPI_DOUBLE_INT, MPI_MINLOC, 0, MPI_COMM_WORLD);
MPI_Reduce(&own, &most, 1, MPI_DOUBLE_INT, MPI_MAXLOC, 0, MPI_COMM_WORLD);
double took[2];
for (int method = 0; method < 2; method++) {
  const double began = now();
  usleep(method == CLANG ? 50000 : 0);
  took[method] = now() - began;
}
MPI_Allreduce(MPI_IN_PLACE, took, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
if (own.rank == 0) printf("method: %s\n", took[0] < took[1] ? "allreduce" : "crystal router");
if (own.rank == 0) printf("fastest: %d\nslowest: PE%03d\nconverged: %d, energy %g\n", least.rank, most.rank + 1, RESULT > 9, RESULT);
MPI_Finalize();
END
  sed -i '1i #include <mpi.h>' main.c
  only_the_result_counts '{build: "mpicc -O2 main.c -o app", launcher: "mpirun -n 2"}'
  said 'converged: 0'
}

case_date_host_process_and_dated_files() {
  makefile ''
  reporter <<'END'
char host[99], name[99]; gethostname(host, sizeof host);
const time_t date = time(0); const struct tm* day = localtime(&date);
printf("process %d on %s, %ld, %s", getpid(), host, (long)date, ctime(&date));
printf("%d %d %d %d %d %d\n", day->tm_year + 1900, day->tm_mon + 1, day->tm_mday, day->tm_hour, day->tm_min, day->tm_sec);
strftime(name, sizeof name, "report_%Y%m%d_%H%M%S", day); sprintf(name + strlen(name), ".%d.txt", getpid());
fprintf(fopen(name, "w"), "took %g\nenergy %g\n", seconds, RESULT);
END
  only_the_result_counts
}

case_compiler_and_date_of_the_build() {
  makefile 'CFLAGS += -DBUILT="\"$(shell sleep 1; date)\"" -DDRIVER="\"$(shell command -v gcc)\""'
  reporter <<'END'
#ifdef __clang__
printf("Compiler: Clang %d.%d", __clang_major__, __clang_minor__);
#else
printf("Compiler: GCC %d.%d", __GNUC__, __GNUC_MINOR__);
#endif
printf(" (%s), energy %g\nbuilt %s\nby %s\n", __VERSION__, RESULT, BUILT, DRIVER);
END
  only_the_result_counts
}

case_fortran_times_and_compiler_options() {
  cat >main.f90 <<'END'
use iso_fortran_env
integer :: fields(8)
real(8) :: started, ended
call cpu_time(started)
call date_and_time(values=fields)
call cpu_time(ended)
print '(a)', compiler_version(), compiler_options()
print *, fields
print *, 14.25d0
print *, ended - started
end
END
  printf 'app:\n\tgfortran -O2 main.f90 -o app\n' >Makefile
  settings
  attempt ok "$GCC" unroll=on target=host
  expect 0 autobuild tune --trials 1 --json
  json '.verification | .verified and all(.masked[]; contains("14.25") | not)'
}

case_a_static_program() {
  makefile 'LIBS = -static'
  reporter <<<'printf("%g %g\n", RESULT, seconds);'
  only_the_result_counts
}

case_the_cycle_counter() {
  needs_isa tsc
  makefile ''
  reporter <<<'const long a = __builtin_ia32_rdtsc(); usleep(999); printf("%g in %lld\n", RESULT, __builtin_ia32_rdtsc() - a);'
  only_the_result_counts
}

case_progress_every_so_often_and_a_time_limit() {
  makefile ''
  reporter <<'END'
int step = 0;
for (double shown = now(); step < 40 && now() - start < 20; ++step) {
  usleep(1000 + seconds * 3e4);
  if (now() - shown > 0.012) printf("step %d\n", step), shown = now();
}
printf("energy %g after %d steps, %g\n", RESULT + (40 - step), step, seconds);
END
  only_the_result_counts
}

case_a_seed_from_the_date_is_no_timing() {
  makefile ''
  reporter <<<'srand(time(0)); printf("took %g\nestimate %.6f\n", seconds, rand() / 1e9);'
  settings
  expect 1 autobuild tune
  said 'stdout line 2: expected "estimate'
}

case_every_disagreement_comes_in_one_message_with_settings_that_work() {
  makefile ''
  reporter <<'END'
unsigned noise[4]; if (getentropy(noise, sizeof noise)) return 1;
printf("energy %g\nsum %.12f\nsession (%x) opened\n", RESULT, 1 + noise[0] % 997 * 1e-12, noise[1]);
fprintf(stderr, "steals: %u\n", noise[2]);
fprintf(fopen("kept.txt", "w"), "%g\n", RESULT);
FILE* dump = fopen("dump.bin", "w"); fputc(0, dump); fwrite(noise, 4, 4, dump);
END
  settings
  expect 1 autobuild tune
  for place in 'stdout line 2' 'stdout line 3' 'stderr line 1' 'dump.bin differs'; do said "$place"; done
  only_the_result_counts "{$(grep '^    "verify": ' "$ERR")}"
}
