// This library is preloaded into the baseline's experiments. It replaces the functions that tell the time,
// the date, the host's name and the memory in use. See experiment.hpp.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "measure/verify/masks/experiment_state.hpp"
#include "profiler/run/rank.hpp"

namespace {

using namespace autobuild;

constexpr long billion = 1000000000;

Conditions conditions;
ExperimentState own_state;
ExperimentState* shared_state = nullptr;
long process_start = 0;

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Another library's constructor may read a clock before ours has run.
ExperimentState& state() {
  if (shared_state != nullptr) return *shared_state;
  shared_state = &own_state;
  char* text = std::getenv(conditions_variable);
  const char* path = std::getenv(state_variable);
  if (text == nullptr || path == nullptr) return own_state;
  for (long* field : {&conditions.step, &conditions.memory_kib, &conditions.place, &conditions.pattern,
                      &conditions.traps_cycle_counter, &conditions.quickest_rank})
    *field = std::strtol(text, &text, 10);
  // Steps vary by a factor of up to three, so these factors keep the ranks apart in even a single reading.
  if (const long rank = own_rank(); conditions.quickest_rank >= 0 && rank != conditions.quickest_rank)
    conditions.step *= rank > 1 ? 4 : 16;
  const int file = static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  void* memory = ftruncate(file, sizeof own_state) == 0
                     ? mmap(nullptr, sizeof own_state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  if (memory != MAP_FAILED) shared_state = static_cast<ExperimentState*>(memory);
  process_start = shared_state->elapsed;
  return *shared_state;
}

// The time since the run began. It depends only on how often a clock has been read.
long elapsed() {
  const uint64_t reading = __atomic_fetch_add(&state().clock_readings, 1, __ATOMIC_RELAXED);
  uint64_t hash = (reading + 1) * 0x9e3779b97f4a7c15U + conditions.pattern * 0x632be59bd9b4e019U;
  hash = (hash ^ (hash >> 29U)) * 0xbf58476d1ce4e5b9U;
  const long drawn = static_cast<long>((hash >> 20U) % (conditions.step + 1));
  // In the mirror experiment each long step is a short one, so that a choice of the quickest method changes
  // too.
  const long step = conditions.step / 2 + (conditions.quickest_rank == 1 ? conditions.step - drawn : drawn);
  return __atomic_fetch_add(&state().elapsed, step, __ATOMIC_RELAXED);
}

long date() { return elapsed() + experiment_dates.at(conditions.place); }
long uptime() { return elapsed() + experiment_dates.at(conditions.place) % (20 * billion); }

// It is never zero, and differs a little with the place, since a program may take it for a seed.
long processor_time() {
  return (elapsed() - process_start + conditions.step) / 10 * 9 + 3000 * conditions.place;
}

timeval as_timeval(long nanoseconds) { return {nanoseconds / billion, nanoseconds % billion / 1000}; }

// Whether the caller is an MPI, OpenMP or device runtime. Those read clocks an unpredictable number of times
// while they wait, and need the true host name, so they get true answers. The program's own calls to their
// timers are scripted further below.
bool is_runtime_library(const void* caller) {
  static std::array<uintptr_t, 256> known{};  // a caller's address, doubled, plus the answer
  const auto address = reinterpret_cast<uintptr_t>(caller);
  uintptr_t* slot = &known.at(address % known.size());
  if (const uintptr_t entry = __atomic_load_n(slot, __ATOMIC_RELAXED); entry / 2 == address)
    return entry % 2 != 0;
  Dl_info library{};
  const auto names = {"/libmpi",    "/libopen-", "/libpmi",   "/mca_",         "/libevent",  "/libhwloc",
                      "/libuc",     "/libpsm",   "/libomp",   "/libiomp",      "/libfabric", "/libcuda",
                      "/libnvidia", "/libpocl",  "/libslurm", "/libinfinipath"};
  const bool is_runtime = dladdr(caller, &library) != 0 && std::ranges::any_of(names, [&](const char* name) {
                            return std::strstr(library.dli_fname, name) != nullptr;
                          });
  __atomic_store_n(slot, 2 * address + (is_runtime ? 1 : 0), __ATOMIC_RELAXED);
  return is_runtime;
}

void script_usage(rusage* usage) {
  if (usage == nullptr) return;
  const long time = processor_time();
  const long amount = conditions.memory_kib;
  usage->ru_utime = as_timeval(time / 10 * 7);
  usage->ru_stime = as_timeval(time / 10 * 3);
  usage->ru_maxrss = amount;
  usage->ru_minflt = amount / 4;
  usage->ru_majflt = usage->ru_inblock = usage->ru_oublock = amount / 1000;
  usage->ru_nvcsw = usage->ru_nivcsw = amount / 500;
}

long noted_process(long process) {
  const int64_t index = __atomic_fetch_add(&state().process_count, 1, __ATOMIC_RELAXED);
  auto& processes = state().processes;
  if (index == 0 || processes.at((index - 1) % processes.size()) != process) {
    processes.at(index % processes.size()) = static_cast<int32_t>(process);
  } else {
    __atomic_fetch_sub(&state().process_count, 1, __ATOMIC_RELAXED);
  }
  return process;
}

void script_line(int copy, const char* name, const char* line) {
  const long pages = conditions.memory_kib / 4;
  const int label = static_cast<int>(std::strcspn(line, ":"));
  const auto is = [&](const char* start) { return std::strncmp(line, start, std::strlen(start)) == 0; };
  if (std::strcmp(name, "statm") == 0) {
    dprintf(copy, "%ld %ld %ld %ld 0 %ld 0\n", 2 * pages, pages, pages / 4, pages / 8, pages);
  } else if (is("Vm") || is("Rss")) {
    dprintf(copy, "%.*s:\t%8ld kB\n", label, line, conditions.memory_kib);
  } else if (is("MemFree") || is("MemAvailable")) {
    // A program may size its buffers by this, so it stays of a usual size.
    dprintf(copy, "%.*s: %8ld kB\n", label, line, 9000000 - conditions.memory_kib);
  } else if (std::strcmp(name, "stat") == 0 && std::strrchr(line, ')') != nullptr) {
    const char* rest = std::strrchr(line, ')') + 1;
    dprintf(copy, "%.*s", static_cast<int>(rest - line), line);
    const long ticks = processor_time() / (billion / 100);
    for (int field = 3; *rest == ' '; ++field) {
      const int size = 1 + static_cast<int>(std::strcspn(rest + 1, " "));
      const long value = field == 14 || field == 15 ? ticks / 2
                         : field == 23              ? 8192 * pages
                         : field == 24              ? pages
                                                    : -1;
      value < 0 ? dprintf(copy, "%.*s", size, rest) : dprintf(copy, " %ld", value);
      rest += size;
    }
  } else {
    dprintf(copy, "%s", line);
  }
}

// If `path` is a file in which the kernel reports the memory in use, returns a descriptor of a scripted copy
// of it. Otherwise returns -1.
int scripted_copy(const char* path, const void* caller) {
  if (path == nullptr || std::strncmp(path, "/proc/", 6) != 0 || std::strcmp(path, "/proc/stat") == 0)
    return -1;
  const char* name = std::strrchr(path, '/') + 1;
  const auto names = {"statm", "status", "stat", "meminfo"};
  if (std::ranges::none_of(names, [&](const char* each) { return std::strcmp(name, each) == 0; }) ||
      is_runtime_library(caller))
    return -1;
  state();
  FILE* real = next_definition<FILE*(const char*, const char*)>("fopen")(path, "re");
  if (real == nullptr) return -1;
  const int copy = memfd_create(name, 0);
  for (std::array<char, 4096> line{}; std::fgets(line.data(), line.size(), real) != nullptr;)
    script_line(copy, name, line.data());
  std::fclose(real);
  lseek(copy, 0, SEEK_SET);
  return copy;
}

#ifdef __x86_64__
// With PR_SET_TSC, the instructions that read the cycle counter fault, and are carried out here.
void emulate_cycle_counter(int number, siginfo_t* cause, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const char*>(registers[REG_RIP]);  // NOLINT(performance-no-int-to-ptr)
  const int size = cause->si_code != SI_KERNEL                 ? 0
                   : std::memcmp(code, "\x0f\x31", 2) == 0     ? 2
                   : std::memcmp(code, "\x0f\x01\xf9", 3) == 0 ? 3
                                                               : 0;
  if (size == 0) {
    std::signal(number, SIG_DFL);
    return;
  }
  const long cycles = 3 * uptime();
  registers[REG_RAX] = cycles & 0xffffffff;
  registers[REG_RDX] = cycles >> 32;
  if (size == 3) registers[REG_RCX] = 0;
  registers[REG_RIP] += size;
}

// The trap is set only in the project's own programs. Any other program would fault before it had a handler.
void trap_cycle_counter() {
  std::array<char, 4096> program{};
  const char* tree = std::getenv(tree_variable);
  if (tree == nullptr || readlink("/proc/self/exe", program.data(), program.size() - 1) < 0 ||
      std::strstr(program.data(), tree) != program.data())
    return;
  struct sigaction action{};
  action.sa_sigaction = emulate_cycle_counter;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
}
#else
void trap_cycle_counter() {}
#endif

[[gnu::constructor]] void start() {
  state();
  if (conditions.traps_cycle_counter != 0) trap_cycle_counter();
}

}  // namespace

// A function with an __asm__ label has another name here, because the system's headers declare it in a way
// that does not fit.
extern "C" {

int clock_gettime(clockid_t clock, timespec* result) noexcept {
  if (is_runtime_library(__builtin_return_address(0)))
    return static_cast<int>(syscall(SYS_clock_gettime, clock, result));
  const bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  const bool is_work = clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
  const long time = is_date ? date() : is_work ? processor_time() : uptime();
  *result = {time / billion, time % billion};
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  const long time = date();
  *result = {time / billion, time % billion};
  return base;
}

int scripted_gettimeofday(timeval* result, void* zone) noexcept __asm__("gettimeofday");
int scripted_gettimeofday(timeval* result, void* zone) noexcept {
  const int status = static_cast<int>(syscall(SYS_gettimeofday, result, zone));
  if (result != nullptr && !is_runtime_library(__builtin_return_address(0))) *result = as_timeval(date());
  return status;
}

time_t time(time_t* result) noexcept {
  timeval real{};
  const bool is_real =
      is_runtime_library(__builtin_return_address(0)) && syscall(SYS_gettimeofday, &real, nullptr) == 0;
  const time_t seconds = is_real ? real.tv_sec : date() / billion;
  if (result != nullptr) *result = seconds;
  return seconds;
}

clock_t clock() noexcept { return processor_time() / (billion / CLOCKS_PER_SEC); }

clock_t times(tms* result) noexcept {
  const long tick = billion / sysconf(_SC_CLK_TCK);
  const long work = processor_time() / tick;
  if (result != nullptr) *result = {work * 7 / 10, work * 3 / 10, work / 5, work / 10};
  return uptime() / tick;
}

int getrusage(int who, rusage* usage) noexcept {
  if (syscall(SYS_getrusage, who, usage) != 0) return -1;
  if (!is_runtime_library(__builtin_return_address(0))) script_usage(usage);
  return 0;
}

pid_t wait4(pid_t process, int* status, int options, rusage* usage) noexcept {
  const auto ended = static_cast<pid_t>(syscall(SYS_wait4, process, status, options, usage));
  if (ended > 0) script_usage(usage);
  return ended;
}

pid_t wait3(int* status, int options, rusage* usage) noexcept { return wait4(-1, status, options, usage); }

double omp_get_wtime() { return static_cast<double>(uptime()) / billion; }
[[gnu::alias("omp_get_wtime")]] double omp_get_wtime_();
[[gnu::alias("omp_get_wtime")]] double MPI_Wtime();
[[gnu::alias("omp_get_wtime")]] double PMPI_Wtime();
[[gnu::alias("omp_get_wtime")]] double mpi_wtime_();

int clGetEventProfilingInfo(void* /*event*/, unsigned moment, size_t size, void* result, size_t* written) {
  // The moments of an event are numbered in their order, and may be asked for in any.
  const long time = billion + conditions.step * (moment % 8);
  elapsed();
  if (result != nullptr) std::memcpy(result, &time, std::min(size, sizeof time));
  if (written != nullptr) *written = sizeof time;
  return 0;
}

pid_t getpid() noexcept { return static_cast<pid_t>(noted_process(syscall(SYS_getpid))); }
pid_t getppid() noexcept { return static_cast<pid_t>(noted_process(syscall(SYS_getppid))); }

int uname(utsname* result) noexcept {
  const int status = static_cast<int>(syscall(SYS_uname, result));
  state();
  if (!is_runtime_library(__builtin_return_address(0)))
    std::snprintf(result->nodename, sizeof result->nodename, "%s", experiment_hosts.at(conditions.place));
  return status;
}

int scripted_gethostname(char* name, size_t size) noexcept __asm__("gethostname");
int scripted_gethostname(char* name, size_t size) noexcept {
  utsname real{};
  syscall(SYS_uname, &real);
  state();
  std::snprintf(name, size, "%s",
                is_runtime_library(__builtin_return_address(0)) ? real.nodename
                                                                : experiment_hosts.at(conditions.place));
  return 0;
}

int MPI_Get_processor_name(char* name, int* length) {
  state();
  *length = std::snprintf(name, 64, "%s", experiment_hosts.at(conditions.place));
  return 0;
}

FILE* scripted_fopen(const char* path, const char* mode) __asm__("fopen");
FILE* scripted_fopen(const char* path, const char* mode) {
  const int copy = scripted_copy(path, __builtin_return_address(0));
  return copy >= 0 ? fdopen(copy, mode)
                   : next_definition<FILE*(const char*, const char*)>("fopen")(path, mode);
}
[[gnu::alias("fopen")]] FILE* scripted_fopen64(const char* path, const char* mode) __asm__("fopen64");

int scripted_open(const char* path, int flags, ...) __asm__("open");
int scripted_open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  const int copy = scripted_copy(path, __builtin_return_address(0));
  return copy >= 0 ? copy : next_definition<int(const char*, int, ...)>("open")(path, flags, mode);
}
[[gnu::alias("open")]] int scripted_open64(const char* path, int flags, ...) __asm__("open64");
}
