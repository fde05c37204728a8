// This library is preloaded into the unmodified program, to record the program counter at each tick of its
// CPU time. At exit it writes a line for each tick, with the address within a binary and that binary's path.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { most_samples = 1 << 16, interval_ns = 1000000 };

static uintptr_t samples[most_samples];
static unsigned taken;
static pid_t sampled_process;  // A forked child has a copy of the recorded addresses, but no timer.

static void take_sample(int signal, siginfo_t* info, void* context) {
  (void)signal;
  (void)info;
  const mcontext_t* registers = &((const ucontext_t*)context)->uc_mcontext;
  const unsigned index = __atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED);
  if (index >= most_samples) return;
#ifdef __x86_64__
  samples[index] = (uintptr_t)registers->gregs[REG_RIP];
#else
  samples[index] = (uintptr_t)registers->pc;
#endif
}

// SIGURG is ignored by default, so it cannot kill a program that resets its handlers.
__attribute__((constructor)) static void start_sampling(void) {
  const struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG};
  const struct itimerspec period = {{0, interval_ns}, {0, interval_ns}};
  timer_t timer;
  if (sigaction(SIGURG, &action, NULL) != 0 || timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) != 0)
    return;
  sampled_process = getpid();
  timer_settime(timer, 0, &period, NULL);
}

__attribute__((destructor)) static void write_samples(void) {
  const char* folder = getenv("AUTOBUILD_SAMPLES");
  if (folder == NULL || sampled_process != getpid() || taken == 0) return;
  signal(SIGURG, SIG_IGN);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/samples-XXXXXX", folder);
  FILE* report = fdopen(mkstemp(path), "w");
  if (report == NULL) return;
  for (unsigned index = 0; index < taken && index < most_samples; ++index) {
    Dl_info symbol;
    struct link_map* binary = NULL;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!dladdr1((void*)samples[index], &symbol, (void**)&binary, RTLD_DL_LINKMAP)) continue;
    const char* name = *binary->l_name != '\0' ? binary->l_name : "/proc/self/exe";
    fprintf(report, "%lu %s\n", samples[index] - binary->l_addr, realpath(name, path) != NULL ? path : name);
  }
  fclose(report);
}
